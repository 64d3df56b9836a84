#include "engine/loops/loop_probe.h"

#include "engine/state/machine_state.h"

namespace dpucheck::engine {
namespace {

/// Each pause is as long as the launch so far, up to a limit, so probes take a fixed share of a long run.
constexpr std::uint64_t kFirstProbe = 12'000, kLongestPause = 1 << 24, kShortestProbe = 2048, kShare = 256;
/// The first launches can afford a longer first one, which is all that a short trace gets.
constexpr std::uint64_t kThoroughProbe = 40'000, kThoroughLaunches = 4;

std::uint64_t mixed(std::uint64_t hash, std::uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15;
    return (hash ^ hash >> 32) * 0xd6e8feb86659fd93 + 1;
}

std::uint64_t hashOf(const Tasklet& tasklet) {
    std::uint64_t hash = mixed(tasklet.site(tasklet.nextPc()),
                               std::uint64_t{tasklet.flags & (Tasklet::kCarry | Tasklet::kZero)} << 32 | tasklet.id);
    for (unsigned index = 0; index < kZeroRegister; index += 2) {
        const std::uint64_t pair =
            (std::uint64_t{tasklet.registers[index].bits} << 32 | tasklet.registers[index + 1].bits) *
            0x9e3779b97f4a7c15;
        hash = std::rotl(hash, 23) + (pair ^ pair >> 29);
    }
    return hash;
}

std::uint64_t hashOfAll(const MachineState& state) {
    std::uint64_t hash = 0;
    for (const Tasklet& tasklet : state.threads())
        hash = mixed(hash, state.scheduler.isRunning(tasklet) ? hashOf(tasklet) : ~hashOf(tasklet));
    state.locks.forEach([&](const Lock& lock) { hash = mixed(hash, lock.holder); });
    return hash;
}

} // namespace

void LoopProbe::startLaunch(std::uint32_t launch) {
    firstLength_ = launch <= kThoroughLaunches ? kThoroughProbe : 0;
    isProbing_ = false;
    steps_ = 0;
    due_ = nextProbe_ = kFirstProbe;
}

void LoopProbe::rest() {
    giveUp();
    wram_ = decltype(wram_)();
    mram_ = decltype(mram_)();
}

void LoopProbe::advance(std::uint64_t steps) {
    steps_ += steps;
    if (steps_ < due_)
        return;
    if (steps_ < nextProbe_) {
        rest();
        due_ = nextProbe_;
        return;
    }
    const std::uint64_t now = steps_, pause = std::min(now, kLongestPause),
                        length = std::max({firstLength_, kShortestProbe, pause / kShare});
    *this = {};
    steps_ = now;
    due_ = now + length;
    nextProbe_ = due_ + pause;
    wram_.resize(kWramWords);
    budget_ = static_cast<std::int64_t>(2 * length);
    isProbing_ = true;
}

inline void LoopProbe::write(const Tasklet& tasklet, std::uint64_t place, std::uint64_t& token, std::uint64_t next) {
    const std::uint64_t difference = mixed(mixed(0, place), std::exchange(token, next)) ^ mixed(mixed(0, place), next);
    memory_ ^= difference;
    if (place - tasklet.stack.base < tasklet.stack.size)
        own_[tasklet.id].stack ^= difference;
    else if (difference != 0)
        changedAt_ = observed_;
}

void LoopProbe::noteStore(const Tasklet& tasklet, const Instruction& store) {
    const Address address = tasklet.addressOf(store);
    const std::uint64_t data = tasklet.dataOf(store);
    for (unsigned byte = 0; byte < store.size;) {
        const Address word = (address + byte) % kWramBytes / 4;
        std::uint64_t token = wram_[word];
        for (unsigned shift = 16 * ((address + byte) % 4); shift < 64 && byte < store.size; shift += 16, ++byte)
            token = (token & ~(0xffffULL << shift)) | (0x100 | (data >> 8 * byte & 0xff)) << shift;
        write(tasklet, 4 * word, wram_[word], token);
    }
}

void LoopProbe::noteDma(const Tasklet& tasklet, const Move& move) {
    auto page = mram_.end();
    for (Address offset = 0; offset < move.size && move.wram + offset < kWramBytes; offset += 8) {
        const Address wram = move.wram + offset, mram = move.mram + offset;
        if (offset == 0 || mram % kPageBytes == 0)
            page = move.toMram ? mram_.try_emplace(mram / kPageBytes).first : mram_.find(mram / kPageBytes);
        std::uint64_t* const halves = &wram_[wram / 4];
        if (move.toMram) {
            write(tasklet, std::uint64_t{kWramBytes} + mram, page->second[mram % kPageBytes / 8],
                  mixed(mixed(wram, halves[0]), halves[1]));
            continue;
        }
        const std::uint64_t written = page != mram_.end() ? page->second[mram % kPageBytes / 8] : 0;
        for (const unsigned half : {0, 1})
            write(tasklet, wram + 4 * half, halves[half], mixed(mram + half, written) | 0x8000800080008000);
    }
    budget_ -= move.size / 4;
    isProbing_ = budget_ > 0;
}

void LoopProbe::noteEffects(MachineState& state, const Tasklet& tasklet, Pc pc, bool jumps) {
    const Instruction& instruction = state.code->at(pc).instruction;
    switch (instruction.opcode) {
    case Opcode::Time:
    case Opcode::RunBit: return giveUp();
    case Opcode::Load:
        if (const Address address = tasklet.addressOf(instruction);
            state.program().hostVariables.overlaps(spanOf(Space::Wram, address, 1)) &&
            (state.code->runtime().isWatched(address, Watch::Kind::Flag) ||
             state.verdicts.volatilityAt(*state.code, pc) != Volatility::None))
            giveUp();
        else if (address < kWramBytes && state.wram.at(address).isWatched() && wram_[address / 4] != 0)
            wasContended_ = true;
        break;
    case Opcode::Store: noteStore(tasklet, instruction); break;
    case Opcode::ReadMram:
    case Opcode::WriteMram: noteDma(tasklet, tasklet.moveOf(instruction)); break;
    case Opcode::Acquire:
        // Who gets a lock that changes hands depends on the schedule.
        if (const bool isTry = instruction.target != pc;
            releasedAt_ != 0 && (isTry || jumps) && (state.code->at(pc).roles & kWaitingRoles) == 0) {
            wasContended_ = true;
            changedAt_ = isTry ? observed_ : changedAt_;
        }
        break;
    case Opcode::Release: releasedAt_ = observed_; break;
    case Opcode::Boot:
    case Opcode::Resume:
    case Opcode::Stop: changedAt_ = observed_; break;
    default: break;
    }
}

bool LoopProbe::weigh(MachineState& state, const Tasklet& tasklet, const Op& op, bool jumps) {
    const Pc pc = op.slot;
    const Pc next = op.successors[jumps ? 1 : 0];
    bool isProven = false;
    if (next <= pc && op.kind != Op::Kind::Acquire) {
        const Cycle here{tasklet.site(pc), {state.stacks.of(tasklet).size(), next - pc}};
        for (auto& cycles : cycles_)
            if (Cycle& cycle = cycles[tasklet.id]; cycle.site == kNoSite || here.rank < cycle.rank)
                cycle = here;
        const std::uint64_t hash = hashOf(tasklet);
        isProven = eachRecurs(state, tasklet, hash) || (isWhole_ = wholeRecurs(state, tasklet, hash));
    }
    noteEffects(state, tasklet, pc, jumps);
    return isProven && isProbing_;
}

bool LoopProbe::eachRecurs(const MachineState& state, const Tasklet& tasklet, std::uint64_t hash) {
    Own& own = own_[tasklet.id];
    hash ^= own.stack;
    if (own.savedAt <= changedAt_) {
        own.saved = {};
        own.recurs = false;
    }
    own.recurs |= own.saved.samples != 0 && own.saved.hash == hash;
    if (!own.recurs && own.saved.isDue()) {
        own.saved.hash = hash;
        own.savedAt = observed_;
        cycles_[0][tasklet.id] = {};
    }
    if (!own.recurs)
        return false;
    bool someoneSpins = false;
    std::uint64_t since = observed_;
    for (const Tasklet& other : state.threads()) {
        const Own& its = own_[other.id];
        if (its.recurs && its.savedAt > changedAt_)
            since = std::min(since, its.savedAt);
        else if (state.scheduler.lockSpunOnBy(other) != kNoLock)
            someoneSpins = true;
        else if (state.scheduler.isRunning(other))
            return false;
    }
    if (someoneSpins && releasedAt_ >= since)
        return false;
    for (const Tasklet& other : state.threads())
        if (!own_[other.id].recurs || own_[other.id].savedAt <= changedAt_)
            cycles_[0][other.id] = {};
    return true;
}

bool LoopProbe::wholeRecurs(const MachineState& state, const Tasklet& tasklet, std::uint64_t hash) {
    const auto hasHadTurn = [&](const Tasklet& one) {
        return !state.scheduler.isRunning(one) || (ran_ & one.bit) != 0;
    };
    const bool isAlone = ran_ == tasklet.bit;
    if (wholeHint_ == (hash ^ memory_) && (isAlone || !wasContended_) &&
        std::ranges::all_of(state.threads(), hasHadTurn) && whole_.hash == hashOfAll(state))
        return true;
    if (whole_.isDue()) {
        whole_.hash = hashOfAll(state);
        wholeHint_ = hash ^ memory_;
        ran_ = 0;
        wasContended_ = false;
        cycles_[1] = {};
    }
    return false;
}

} // namespace dpucheck::engine
