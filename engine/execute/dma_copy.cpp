#include "engine/execute/dma_copy.h"

#include "engine/execute/conflicts.h"
#include "engine/execute/polling.h"
#include "engine/execute/uses.h"

namespace dpucheck::engine {
namespace {

using Source = UseEvent::Source;

void overwrite(Replay& replay, Tasklet& tasklet, Pc pc, Address begin, Address end, std::uint64_t undefined,
               OriginId origin) {
    std::array<Cell, 2> halves;
    for (const unsigned half : {0, 1}) {
        halves[half].value = {0, static_cast<std::uint32_t>(undefined >> 32 * half), 0, origin};
        halves[half].write = {tasklet.epoch | kEpochBytes, tasklet.site(pc)};
        halves[half].markFetched(tasklet.id);
    }
    Cell* const cells = replay.wram.cells();
    const auto fill = [&, bit = tasklet.bit ](Cell & cell, const Cell& fetched) __attribute__((always_inline)) {
        if (cell.isPlainToWrite(bit) && tasklet.clock.follows(cell.write.epoch)) [[likely]] {
            cell = fetched;
            return;
        }
        if (cell.isSharedBeyond(bit) || !tasklet.clock.follows(cell.write.epoch))
            noteWrite(replay, tasklet, pc, 4 * (&cell - cells), 4);
        cell.value = fetched.value;
        cell.write = fetched.write;
        cell.markFetched(tasklet.id);
    };
    for (Cell *cell = cells + begin / 4, *last = cells + end / 4; cell != last; cell += 2) {
        fill(cell[0], halves[0]);
        fill(cell[1], halves[1]);
    }
}

/// Reads the WRAM side. Returns the union of its undefined bits, and that of its tags.
Value readBuffer(Replay& replay, Tasklet& tasklet, Pc pc, const Move& move) {
    const Stamp stamp{tasklet.epoch | kEpochBytes, tasklet.site(pc)};
    const std::uint32_t first = move.wram / 4, bit = tasklet.bit;
    const std::span cells(replay.wram.cells() + first, move.size / 4);
    std::uint32_t undefined = 0;
    Tag tags = 0;
    for (Cell& cell : cells) {
        if (cell.isSplit() || !tasklet.clock.follows(cell.write.epoch)) [[unlikely]]
            noteRead(replay, tasklet, pc, 4 * (&cell - replay.wram.cells()), 4);
        cell.addReader(bit);
        cell.markWrittenBack();
        undefined |= cell.value.undefined;
        tags |= cell.value.tag;
    }
    replay.races.reads().fill(tasklet.id, first, first + cells.size(), stamp);
    for (const Cell& cell : (tags & kHeapTag) != 0 ? cells : std::span<Cell>())
        replay.objects.accountFor(cell.value.tag);
    return {0, undefined, tags};
}

/// The definedness of the 8 bytes at `address`, as MRAM will keep it.
std::pair<std::uint64_t, OriginId> contentAt(const MachineState& state, Address address) {
    const Value &low = state.wram.at(address).value, &high = state.wram.at(address + 4).value;
    const std::uint64_t undefined = std::uint64_t{high.undefined} << 32 | low.undefined;
    const bool highMatters =
        high.undefined != 0 && (low.undefined == 0 || (high.origin & ~low.origin & kOriginComputed) != 0);
    const OriginId origin = undefined == 0 ? 0 : highMatters ? high.origin : low.origin;
    // What the host left out of a variable is a zero like any other, as long as it is only copied.
    if ((origin & kOriginComputed) == 0 && state.origins[origin].source == Source::Unsent)
        return {};
    return {undefined, origin};
}

OriginId originInMram(Replay& replay, Tasklet& tasklet, Pc pc, OriginId origin, Address begin, Address end) {
    if ((origin & kOriginComputed) != 0) {
        noteOutput(replay, tasklet, pc, Space::Mram, origin);
        return origin;
    }
    // Bytes that nobody wrote and that only passed through WRAM are still just that.
    if ((origin & kOriginRead) == 0 && replay.origins[origin].source == Source::Mram)
        return 0;
    return originOfRead(replay, origin, tasklet.site(pc), begin, end - begin);
}

void writeMram(Replay& replay, Tasklet& tasklet, Stamp stamp, Address begin, Address end, const MramState& written) {
    replay.mram.update(begin, end, [&](Address first, Address last, const MramState& state) {
        const auto unordered = [&](Stamp other) { return !tasklet.clock.follows(other.epoch); };
        MramState next = written;
        const auto* read = state.reads.end();
        for (std::size_t index = state.reads.size(); index-- != 0;) {
            if (!unordered(state.reads[index]))
                continue;
            if ((state.readBytes[index] & written.changed) != 0) {
                read = &state.reads[index];
            } else {
                next.reads[index] = state.reads[index];
                next.readBytes[index] = state.readBytes[index];
            }
        }
        std::optional<Side> earlier = unordered(state.write)      ? std::optional(Side{state.write, true})
                                      : read != state.reads.end() ? std::optional(Side{*read, false})
                                                                  : std::nullopt;
        Span shared = spanOf(Space::Mram, first, 8);
        if (!earlier && state.crowdedOut != 0)
            if (const auto old =
                    replay.fetches.crowdedOutRead(tasklet, state, {Space::Mram, first, last}, written.changed)) {
                earlier = Side{old->stamp, false};
                shared = spanOf(Space::Mram, std::max(first, old->begin), 8);
            }
        if (earlier)
            reportRace(replay, {*earlier, {stamp, true}, shared}, true);
        return next;
    });
}

} // namespace

void copyFromMram(Replay& replay, Tasklet& tasklet, Pc pc, const Move& move, const Object& object, const Span& stray) {
    noteFetchOfFlags(replay, tasklet, pc, move);
    reportRaces(replay, replay.fetches.begin(replay.wram, replay.mram, replay.tasklets, tasklet, pc, move));
    const Address distance = move.wram - move.mram;
    replay.mram.forEachRun(move.mram, move.mram + move.size, [&](Address begin, Address end, const MramState& state) {
        if (!tasklet.clock.follows(state.write.epoch)) {
            replay.fetches.noteEarlierWrite(tasklet, begin, end, state);
            if (replay.versions.mayValidate(tasklet.id, state.write))
                replay.tornReads.noteFetch(tasklet, tasklet.site(pc),
                                           spanOf(Space::Wram, begin + distance, end - begin));
        }
        OriginId origin = state.origin;
        if (state.undefined != 0 && origin == 0)
            origin = replay.origins.ofFetch(Source::Mram, tasklet.site(pc), object, move.wram, move.mram);
        overwrite(replay, tasklet, pc, begin + distance, end + distance, state.undefined, origin);
    });
    replay.storedPointers.fetch(replay, move);
    if (stray.empty())
        return;
    const OriginId origin = replay.origins.ofFetch(Source::Stray, tasklet.site(pc), object, move.wram, move.mram);
    const Span own = object.limit(), moved = spanOf(Space::Mram, move.mram, move.size);
    for (const Span& part : {Span{Space::Mram, moved.begin, std::min(own.begin, moved.end)},
                             Span{Space::Mram, std::max(own.end, moved.begin), moved.end}})
        if (!part.empty())
            replay.wram.forEachWord(part.begin + distance, part.end + distance, [&](Cell& cell, std::uint32_t mask) {
                cell.value.undefined |= mask;
                cell.value.origin = origin;
            });
}

void copyToMram(Replay& replay, Tasklet& tasklet, Pc pc, const Move& move) {
    const Stamp stamp{tasklet.epoch | kEpochBytes, tasklet.site(pc)};
    const Span target = spanOf(Space::Mram, move.mram, move.size);
    // A small record is often fetched, patched and written back.
    std::array<std::uint8_t, 8> changed{};
    const bool isPatch = move.size <= 8 * changed.size() && replay.fetches.isWriteBack(tasklet, move);
    for (Address word = 0; isPatch && word < move.size / 8; ++word)
        changed[word] = Fetches::changedAt(replay.wram, move.wram + 8 * word);
    const Value all = readBuffer(replay, tasklet, pc, move);
    const bool allDefined = all.undefined == 0;
    replay.host.noteMramWrite();
    replay.storedPointers.forget(target);
    if (all.tag != 0)
        replay.storedPointers.store(replay, move);
    const Address distance = move.mram - move.wram, end = move.wram + move.size;
    for (Address first = move.wram, last = 0; first < end; first = last) {
        const auto content = contentAt(replay, first);
        for (last = allDefined && !isPatch ? end : first + 8;
             last < end && !isPatch && contentAt(replay, last) == content;)
            last += 8;
        const OriginId origin = content.first == 0 ? 0 : originInMram(replay, tasklet, pc, content.second, first, last);
        const std::uint8_t bytes = isPatch ? changed[(first - move.wram) / 8] : 0xff;
        replay.fetches.noteWrite(tasklet, stamp, spanOf(Space::Mram, first + distance, last - first), bytes);
        writeMram(replay, tasklet, stamp, first + distance, last + distance,
                  {content.first, origin, false, stamp, {}, {}, bytes});
    }
    noteWriteOfFlags(replay, tasklet, pc, move);
}

} // namespace dpucheck::engine
