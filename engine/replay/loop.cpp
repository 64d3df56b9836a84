// The loop that every instruction goes through, with about 40 processor cycles to spend on each.
//
// Where tasklets interleave, the branch on an op's kind predicts badly; everything else is kept free of branches
// that depend on the data. Where they do not, slice.cpp takes most steps. What a quick path declines is executed in
// full.

#include "engine/replay/loop.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/execute/access.h"
#include "engine/execute/calls.h"
#include "engine/execute/compute.h"
#include "engine/execute/dma.h"
#include "engine/execute/synchronisation.h"
#include "engine/replay/foreign.h"
#include "engine/replay/launch.h"
#include "engine/replay/quick_paths.h"
#include "engine/replay/slice.h"
#include "engine/state_view.h"

namespace dpucheck::engine {
namespace {

void executeInFull(Replay& replay, Tasklet& tasklet, Pc pc, const Step& step) {
    const Opcode opcode = replay.code->at(pc).instruction.opcode;
    switch (opcode) {
    case Opcode::Load: load(replay, tasklet, pc, step.result()); break;
    case Opcode::Store: store(replay, tasklet, pc); break;
    case Opcode::MulStep:
    case Opcode::DivStep:
    case Opcode::MovePair:
    case Opcode::SwapPair: computePair(replay, tasklet, pc, step.result()); break;
    case Opcode::ReadMram:
    case Opcode::WriteMram: dma(replay, tasklet, pc); break;
    case Opcode::Boot:
    case Opcode::Resume:
    case Opcode::Stop: schedule(replay, tasklet, pc); break;
    case Opcode::Fault: executeFault(replay, tasklet, pc); break;
    case Opcode::Unknown: jumpWild(replay, tasklet, pc, FaultEvent::Cause::NoInstruction); break;
    case Opcode::LoadIram:
        throw base::Error("the program replaces its own code with `ldmai`, so the executable no longer says what runs; "
                          "check a build without overlays");
    default: compute(replay, tasklet, pc, step.result(), tasklet.flags ^ step.flips());
    }
}

/// Takes back what the loop did before it saw that the record is not of a running tasklet in the program's code.
/// Returns whether the record is to be replayed again.
bool handleStranger(Replay& replay, Tasklet& tasklet, Pc pc, const Step& step) {
    tasklet.pc = pc;
    tasklet.flags ^= step.flips();
    --tasklet.instructions;
    --replay.counters.executed()[replay.code->op(pc).slot];
    const Pc next = tasklet.nextPc();
    if (replay.scheduler.isDebugged() && replay.iram.ops(*replay.code)[next].kind == Op::Kind::Foreign &&
        tasklet.id < static_cast<int>(replay.chip.threads))
        replayForeign(replay, step);
    else if (pc != kParked)
        throw base::Error(base::concat("tasklet ", tasklet.id, " runs at ", base::hex(elfAddressOf(pc)),
                                       ", where the program's code is not loaded; the trace is damaged"));
    else if (wakeUnexpectedly(replay, tasklet))
        return true;
    else
        tasklet.flags ^= step.flips();
    return false;
}

QUICK bool quickGuarded(Replay& replay, Tasklet& tasklet, const Op& op, Pc pc, const Step& step) {
    const SlotFacts& facts = replay.code->at(pc);
    const Address address = addressOf(tasklet, op);
    const Span access = spanOf(Space::Wram, address, op.size);
    if (mayPoll(replay, tasklet, op, facts))
        return false;
    if (facts.checksParts && !replay.parts.isKnownInside(pc, tasklet.id, address) &&
        (address >= kWramBytes || replay.parts.strayOf(replay, tasklet, pc, *facts.access, access)))
        return false;
    if (mayTakeMram(tasklet, op, facts) && isMramPointer(replay, pc, {tasklet.registers[op.left].tag, op.tag}, access))
        return false;
    if (!quickAccess({replay, tasklet}, tasklet, op, facts, step))
        return false;
    if (Tag& tag = tasklet.registers[op.destination].tag;
        mayLoadNull(facts, step.result()) && isNullPointer(replay, pc, address, tag))
        tag = kLoadedNullTag;
    return true;
}

/// Whatever the loop does not do itself. Returns whether the record is to be replayed again.
QUICK bool executeRarer(Replay& replay, Tasklet& tasklet, const Op& op, Pc pc, const Step& step, bool isQuick) {
    const bool computesQuickly = isQuick && tasklet.undefinedFlags == 0;
    bool done = true;
    switch (op.kind) {
    case Op::Kind::ComputePair: done = computesQuickly && quickComputePair(tasklet, op, step); break;
    case Op::Kind::Step: done = computesQuickly && quickStep(tasklet, op, step); break;
    case Op::Kind::LoadPair: done = isQuick && quickLoadPair({replay, tasklet}, tasklet, op, step); break;
    case Op::Kind::StorePair: done = isQuick && quickStorePair({replay, tasklet}, tasklet, op); break;
    case Op::Kind::Guarded: done = isQuick && quickGuarded(replay, tasklet, op, pc, step); break;
    case Op::Kind::FrameAddress:
        if (!computesQuickly || !quickCompute(tasklet, op, step))
            executeInFull(replay, tasklet, pc, step);
        tasklet.registers[op.destination].tag = frameAddressTag(replay, tasklet, pc, step.result());
        break;
    case Op::Kind::MoveStackPointer:
        if (!computesQuickly || !quickCompute(tasklet, op, step))
            executeInFull(replay, tasklet, pc, step);
        moveStackPointer(replay, tasklet, pc);
        break;
    case Op::Kind::Call: call(replay, tasklet, pc); break;
    case Op::Kind::Return: returnFromCall(replay, tasklet, pc); break;
    case Op::Kind::Jump: jump(replay, tasklet, pc); break;
    case Op::Kind::Acquire: acquire(replay, tasklet, pc); break;
    case Op::Kind::Release: release(replay, tasklet, pc); break;
    case Op::Kind::Foreign:
    case Op::Kind::Parked: return handleStranger(replay, tasklet, pc, step);
    default: done = false;
    }
    if (!done)
        executeInFull(replay, tasklet, pc, step);
    return false;
}

/// Whether something wants to see every step of the run.
bool hasFollower(const Replay& replay) {
    return replay.verifier || replay.history || replay.watcher() != nullptr;
}

void showStep(Replay& replay, Tasklet& tasklet, Pc pc, const Step* step) {
    replay.moveTo(step);
    if (replay.watcher() != nullptr)
        replay.watcher()->beforeStep(StateView(replay), tasklet, pc, *step, replay.record());
    if (replay.verifier)
        replay.verifier->observe(replay, tasklet, pc, step->result());
    if (replay.history)
        replay.history->observe(replay, tasklet, pc, step->result());
    if (replay.tornReads.isFollowing())
        replay.tornReads.observe(tasklet, replay.code->at(pc).instruction);
}

enum class Pace : std::uint8_t {
    Observed, ///< Each instruction is shown to whatever watches.
    ByTurns,
    BySlices,
};

template <Pace Chosen>
const Step* replaySteps(Replay& replay, const Step* step, const Step* end) {
    constexpr bool isObserved = Chosen == Pace::Observed;
    const Op* const ops = replay.iram.ops(*replay.code);
    std::uint64_t* const executed = replay.counters.executed();
    const bool isQuick = !isObserved || !replay.verifier, isFollowed = isObserved && hasFollower(replay);
    for (; step != end && step->kind == 0; ++step) {
        if (Chosen == Pace::BySlices && ops[replay.tasklets[step->thread()].pc].path != Op::Path::None)
            step = replaySlices(replay, step, end);
        const std::uint32_t flips = step->flips();
        if ((flips & Step::kRepeated) != 0) [[unlikely]]
            continue;
        Tasklet& tasklet = replay.tasklets[flips & Step::kThreadMask];
        const Pc pc = tasklet.pc;
        const Op& op = ops[pc];
        if (isObserved && op.kind < Op::Kind::Foreign) {
            if (isFollowed || replay.tornReads.isFollowing()) [[unlikely]]
                showStep(replay, tasklet, pc, step);
            if (replay.loops.isProbing() && replay.loops.observe(replay, tasklet, op, step->jumps())) {
                replay.moveTo(step);
                endLoopingLaunch(replay);
                continue;
            }
        }
        tasklet.pc = op.successors[(flips & Step::kJump) != 0 ? 1 : 0];
        tasklet.flags ^= flips;
        ++tasklet.instructions;
        ++executed[op.slot];

        if (!isQuick) {
            // All is left to the full paths.
        } else if (op.kind == Op::Kind::Compute) {
            if (tasklet.undefinedFlags == 0 && quickCompute(tasklet, op, *step)) [[likely]]
                continue;
        } else if (op.kind == Op::Kind::Load) {
            if (quickLoad({replay, tasklet}, tasklet, op, op.size, *step)) [[likely]]
                continue;
        } else if (op.kind == Op::Kind::Store) {
            if (quickStore({replay, tasklet}, tasklet, op, op.size)) [[likely]]
                continue;
        } else if (op.kind == Op::Kind::Acquire && quickSpin(replay, tasklet, pc)) {
            continue;
        }
        replay.moveTo(step);
        if (executeRarer(replay, tasklet, op, pc, *step, isQuick))
            --step;
        else if (!isObserved && replay.tornReads.isFollowing()) [[unlikely]]
            return step + 1;
    }
    return step;
}

/// By a sample: the vendor's simulator changes tasklets with each step, unless only one runs.
bool comeInSlices(std::span<const Step> steps) {
    constexpr std::size_t kSamples = 8;
    std::size_t alike = 0;
    for (std::size_t sample = 0; sample < kSamples && steps.size() > 1; ++sample) {
        // Unevenly spaced, since slices may all be as long as each other.
        const Step* pair = &steps[(steps.size() / kSamples * sample + sample * sample) % (steps.size() - 1)];
        alike += pair[0].thread() == pair[1].thread() ? 1 : 0;
    }
    return 2 * alike >= kSamples;
}

} // namespace

const Step* replayProgram(Replay& replay, const Step* step, const Step* end) {
    while (step != end && step->kind == 0) {
        const bool observed = hasFollower(replay) || replay.loops.isProbing() || replay.tornReads.isFollowing();
        const Step* const pause = step + std::min<std::uint64_t>(end - step, replay.loops.stepsToGo());
        const Step* const next = observed                      ? replaySteps<Pace::Observed>(replay, step, pause)
                                 : comeInSlices({step, pause}) ? replaySteps<Pace::BySlices>(replay, step, pause)
                                                               : replaySteps<Pace::ByTurns>(replay, step, pause);
        replay.loops.advance(next - step);
        step = next;
    }
    return step;
}

} // namespace dpucheck::engine
