#include "engine/loops/loop_probe.h"

#include "engine/state/machine_state.h"

namespace dpucheck::engine {
namespace {

/// Probes come after 2^14, 2^15 and so on steps, and take a fixed share of a long run.
constexpr std::uint64_t kFirstProbe = 1 << 14, kLongestPause = 1 << 24, kShortestProbe = 1 << 12, kShare = 256;
constexpr std::uint64_t kFirstMramPlace = kWramBytes;

std::uint64_t mixed(std::uint64_t hash, std::uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15;
    return (hash ^ hash >> 32) * 0xd6e8feb86659fd93 + 1;
}

std::uint64_t hashOf(const Tasklet& tasklet) {
    std::uint64_t hash = mixed(tasklet.site(tasklet.nextPc()),
                               std::uint64_t{tasklet.flags & (Tasklet::kCarry | Tasklet::kZero)} << 32 | tasklet.id);
    for (const Value& value : std::span(tasklet.registers).first(kZeroRegister))
        hash = mixed(hash, value.bits);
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

void LoopProbe::startLaunch() {
    isProbing_ = false;
    steps_ = 0;
    due_ = nextProbe_ = kFirstProbe;
}

void LoopProbe::advance(std::uint64_t steps) {
    steps_ += steps;
    if (steps_ < due_)
        return;
    if (steps_ < nextProbe_) {
        isProbing_ = false;
        due_ = nextProbe_;
        return;
    }
    const std::uint64_t now = steps_, pause = std::min(now, kLongestPause),
                        length = std::max(kShortestProbe, pause / kShare);
    *this = {};
    steps_ = now;
    due_ = now + length;
    nextProbe_ = now + pause;
    budget_ = static_cast<std::int64_t>(length);
    isProbing_ = true;
}

std::uint64_t LoopProbe::tokenAt(std::uint64_t place) const {
    const auto found = tokens_.find(place);
    return found != tokens_.end() ? found->second : mixed(0, place);
}

void LoopProbe::write(const Tasklet& tasklet, std::uint64_t place, std::uint64_t token) {
    const std::uint64_t old = std::exchange(tokens_.try_emplace(place, mixed(0, place)).first->second, token);
    const std::uint64_t difference = mixed(place, old) ^ mixed(place, token);
    memory_ ^= difference;
    if (place - tasklet.stack.base < tasklet.stack.size)
        own_[tasklet.id].stack ^= difference;
    else if (difference != 0)
        changedAt_ = observed_;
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
             state.verdicts.sharingAt(*state.code, pc).isVolatile))
            giveUp();
        else if (address < kWramBytes && state.wram.at(address).isWatched() && tokens_.contains(address))
            wasContended_ = true;
        break;
    case Opcode::Store:
        for (unsigned byte = 0; byte < instruction.size; ++byte)
            write(tasklet, tasklet.addressOf(instruction) + byte, tasklet.dataOf(instruction) >> 8 * byte & 0xff);
        break;
    case Opcode::ReadMram:
    case Opcode::WriteMram: {
        const Move move = tasklet.moveOf(instruction);
        for (Address word = 0; word < move.size; word += 8) {
            const std::uint64_t place = kFirstMramPlace + move.mram + word;
            std::uint64_t token = move.toMram ? 0 : tokenAt(place);
            for (Address byte = move.wram + word; byte < move.wram + word + 8; ++byte)
                if (move.toMram)
                    token = mixed(token, tokenAt(byte));
                else
                    write(tasklet, byte, mixed(token, byte % 8));
            if (move.toMram)
                write(tasklet, place, token);
        }
        budget_ -= move.size / 4;
        isProbing_ = budget_ > 0;
        break;
    }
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

bool LoopProbe::observe(MachineState& state, const Tasklet& tasklet, Pc pc, bool jumps) {
    ++observed_;
    ran_ |= tasklet.bit;
    const Op& op = state.code->op(pc);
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
