#include "engine/polls/torn_reads.h"

namespace dpucheck::engine {
namespace {

/// How many instructions of its tasklet a value is followed for.
constexpr std::uint64_t kFollowedFor = 4096;
constexpr std::uint32_t kFirstRegister = 1U << 24;

} // namespace

void TornReads::add(const Tasklet& tasklet, Holder holder, Site read) {
    if (isKept(read))
        return;
    Own& own = tasklets_[tasklet.id];
    own.holders[holder] = {read};
    own.until = tasklet.instructions + kFollowedFor;
    following_ |= tasklet.bit;
}

void TornReads::noteLoad(const Tasklet& tasklet, Site site, const Instruction& load) {
    add(tasklet, kFirstRegister + load.destination, site);
    add(tasklet, kFirstRegister + load.lowDestination(), site);
}

void TornReads::noteFetch(const Tasklet& tasklet, Site site, const Span& buffer) {
    for (Address word = buffer.begin; word < buffer.end; word += 4)
        add(tasklet, word, site);
}

void TornReads::noteVersion(const Tasklet& tasklet) {
    for (auto& [holder, torn] : tasklets_[tasklet.id].holders)
        torn.stage = std::max(torn.stage, Stage::Checking);
}

void TornReads::keep(const Torn& torn) {
    if (torn.stage == Stage::Checked)
        kept_.insert(torn.read);
}

void TornReads::observeDma(Own& own, const Move& move) {
    const auto first = own.holders.lower_bound(move.wram);
    const auto last = own.holders.lower_bound(std::min(move.wram + move.size, kFirstRegister));
    if (move.toMram)
        std::for_each(first, last, [&](const auto& entry) { keep(entry.second); });
    else
        own.holders.erase(first, last);
}

void TornReads::observe(const Tasklet& tasklet, const Instruction& instruction) {
    if ((following_ & tasklet.bit) == 0)
        return;
    Own& own = tasklets_[tasklet.id];
    const auto in = [&](Holder holder) {
        const auto found = own.holders.find(holder);
        return found != own.holders.end() ? found->second : Torn{};
    };
    const auto put = [&](Holder holder, const Torn& torn) {
        if (torn.read != kNoSite && holder != kFirstRegister + kNoRegister)
            own.holders[holder] = torn;
        else
            own.holders.erase(holder);
    };
    const Holder left = kFirstRegister + instruction.left.reg, right = kFirstRegister + instruction.right.reg;
    const Holder high = kFirstRegister + instruction.destination, low = kFirstRegister + instruction.lowDestination();
    const Address word = tasklet.addressOf(instruction) & ~3U;
    switch (instruction.opcode) {
    case Opcode::Load:
        put(high, instruction.size == 8 ? in(word + 4) : Torn{});
        put(low, in(word));
        break;
    case Opcode::Store:
        for (Address offset = 0; offset < instruction.size; offset += 4) {
            const Torn stored = in(right + (instruction.pair && offset == 0 ? 1 : 0));
            put(word + offset, stored);
            if (!tasklet.stackSpan().overlaps(spanOf(Space::Wram, word, 1)))
                keep(stored);
        }
        break;
    case Opcode::ReadMram:
    case Opcode::WriteMram: observeDma(own, tasklet.moveOf(instruction)); break;
    case Opcode::MovePair: {
        const Torn second = in(left + 1);
        put(high, in(left));
        put(low, second);
        break;
    }
    default:
        const Torn operand = in(left).stage > in(right).stage || in(right).read == kNoSite ? in(left) : in(right);
        put(high, {});
        put(low, operand);
        if (!instruction.isComputation() || !instruction.branches() || instruction.test == Test::Constant)
            break;
        keep(operand);
        for (auto& [holder, torn] : own.holders)
            torn.stage = torn.stage == Stage::Checking ? Stage::Checked : torn.stage;
    }
    if (own.holders.empty() || tasklet.instructions > own.until || instruction.opcode == Opcode::Stop) {
        own = {};
        following_ &= ~tasklet.bit;
    }
}

} // namespace dpucheck::engine
