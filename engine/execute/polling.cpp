#include "engine/execute/polling.h"

namespace dpucheck::engine {
namespace {

/// A word for each tasklet, fetched at once.
constexpr std::uint32_t kLargestFlagFetch = 8 * kMaxTasklets;

bool isVolatileInMram(const Program& program, const Move& move) {
    const Global* global = move.size == 8 ? program.globalAt(Space::Mram, move.mram) : nullptr;
    const Type* type = global != nullptr ? scalarAt(global->type, move.mram - global->address) : nullptr;
    return type != nullptr && type->isVolatile;
}

void noteTested(Replay& replay, const Tasklet& tasklet, const Look& look, const Span& bytes) {
    if (look.kind == Look::Kind::Poll)
        replay.flags.notePolled(bytes);
    else
        replay.looks.noteGlance(tasklet, look, bytes);
    replay.versions.noteLook(tasklet, bytes, look.prospect);
}

/// A word shows that it is a flag only when it is polled. All that its writer has done so far then counts as published.
void adoptInMram(Replay& replay, const Tasklet& reader, const Span& word) {
    replay.flags.adopt(word);
    Stamp write;
    replay.mram.forEachRun(word.begin, word.end, [&](Address, Address, const MramState& last) { write = last.write; });
    if (!reader.clock.follows(write.epoch))
        releaseFlag(replay, replay.tasklets[taskletOf(write.epoch)], write, word);
}

template <typename Visit>
void forEachFlagIn(const Flags& flags, const Move& move, Visit visit) {
    if (!flags.anyAdoptedIn(spanOf(Space::Mram, move.mram, move.size)))
        return;
    for (Address offset = 0; offset < move.size; offset += 8)
        if (const Span word = spanOf(Space::Mram, move.mram + offset, 8); flags.isAdopted(word))
            visit(word);
}

} // namespace

void noteLook(Replay& replay, const Tasklet& tasklet, Pc pc, const Span& bytes) {
    const bool isDeclared = replay.code->runtime().isWatched(bytes.begin, Watch::Kind::Flag);
    const SlotFacts& facts = replay.code->at(pc);
    if (!isDeclared && !facts.mayPoll)
        return;
    if (facts.lacksSource || (facts.roles & kAtomic) != 0)
        replay.flags.notePolled(bytes);
    replay.verdicts.giveBenefitOfDoubt(*replay.code, pc);
    if (const Look& look = replay.looks.at(replay, tasklet, pc, isDeclared); look.kind != Look::Kind::Data)
        noteTested(replay, tasklet, look, bytes);
}

void noteFetchOfFlags(Replay& replay, Tasklet& tasklet, Pc pc, const Move& move) {
    const bool isAlone = replay.tasklets[1].stack.size == 0;
    if (!isAlone && move.size <= kLargestFlagFetch && !replay.looks.isKnownData(tasklet.site(pc))) {
        const Look& look = replay.looks.at(replay, tasklet, pc, isVolatileInMram(replay.program(), move));
        for (Address offset = 0; offset < move.size && look.kind != Look::Kind::Data && !replay.flags.isFull();
             offset += 8) {
            const Span word = spanOf(Space::Mram, move.mram + offset, 8);
            noteTested(replay, tasklet, look, word);
            if (!replay.flags.isAdopted(word))
                adoptInMram(replay, tasklet, word);
        }
    }
    forEachFlagIn(replay.flags, move, [&](const Span& word) { acquireFlag(replay, tasklet, word); });
}

void noteWriteOfFlags(Replay& replay, Tasklet& tasklet, Pc pc, const Move& move) {
    const Stamp store{tasklet.epoch, tasklet.site(pc)};
    forEachFlagIn(replay.flags, move, [&](const Span& word) { releaseFlag(replay, tasklet, store, word); });
}

void acquireFlag(Replay& replay, Tasklet& tasklet, const Span& bytes) {
    replay.flags.acquire(tasklet, bytes);
    replay.lockOrders.notePhase(tasklet);
    if (replay.tornReads.isFollowing() && replay.versions.isComparedBy(tasklet, bytes))
        replay.tornReads.noteVersion(tasklet);
}

void releaseFlag(Replay& replay, Tasklet& tasklet, Stamp store, const Span& bytes) {
    replay.versions.noteStore(store, bytes);
    replay.flags.release(tasklet, bytes);
    replay.tick(tasklet);
}

} // namespace dpucheck::engine
