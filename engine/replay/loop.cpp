// The loop that every instruction goes through, with about 40 processor cycles to spend on each.
//
// Tasklets interleave, so the branch on an op's kind predicts badly; everything else is kept free of branches
// that depend on the data. What a quick path declines is executed in full.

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
    --replay.counters.executed()[pc];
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

QUICK bool quickGuarded(Replay& replay, Tables tables, Tasklet& tasklet, const Op& op, Pc pc, std::uint64_t result) {
    const SlotFacts& facts = replay.code->at(pc);
    const Address address = addressOf(tasklet, op);
    const Span access = spanOf(Space::Wram, address, op.size);
    if ((facts.mayPoll && !replay.looks.isKnownData(tasklet.site(pc))) ||
        (facts.mayLoadPointer && static_cast<std::uint32_t>(result) == 0))
        return false;
    if (facts.checksParts && !replay.parts.isKnownInside(pc, tasklet.id, address) &&
        (address >= kWramBytes || replay.parts.strayOf(replay, tasklet, pc, *facts.access, access)))
        return false;
    if (const Tag tag = tasklet.registers[op.left].tag; facts.mayTakeMram &&
                                                        (facts.isInlinedCopy || (tag != 0 && tag < op.tag)) &&
                                                        isMramPointer(replay, pc, {tag, op.tag}, access))
        return false;
    switch (facts.quickKind) {
    case Op::Kind::Load: return quickLoad(tables, tasklet, op, pc, result);
    case Op::Kind::Store: return quickStore(tables, tasklet, op, pc);
    case Op::Kind::LoadPair: return quickLoadPair(tables, tasklet, op, pc, result);
    case Op::Kind::StorePair: return quickStorePair(tables, tasklet, op, pc);
    default: return false;
    }
}

/// Whatever the loop does not do itself. Returns whether the record is to be replayed again.
QUICK bool executeRarer(Replay& replay, Tables tables, Tasklet& tasklet, const Op& op, Pc pc, const Step& step,
                        bool isQuick) {
    const std::uint64_t result = step.result();
    bool done = true;
    switch (op.kind) {
    case Op::Kind::ComputePair:
        done = isQuick && quickCompute(tasklet, op, result);
        if (done)
            tasklet.registers[op.destination - 1] = {static_cast<std::uint32_t>(result >> 32)};
        break;
    case Op::Kind::Step: done = isQuick && quickStep(tasklet, op, result); break;
    case Op::Kind::LoadPair: done = isQuick && quickLoadPair(tables, tasklet, op, pc, result); break;
    case Op::Kind::StorePair: done = isQuick && quickStorePair(tables, tasklet, op, pc); break;
    case Op::Kind::Guarded: done = isQuick && quickGuarded(replay, tables, tasklet, op, pc, result); break;
    case Op::Kind::FrameAddress:
        if (!isQuick || !quickCompute(tasklet, op, result))
            executeInFull(replay, tasklet, pc, step);
        tasklet.registers[op.destination].tag = frameAddressTag(replay, tasklet, pc, result);
        break;
    case Op::Kind::MoveStackPointer:
        if (!isQuick || !quickCompute(tasklet, op, result))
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

/// `Observed` is the slower variant that shows each instruction to whatever watches.
template <bool Observed>
const Step* replaySteps(Replay& replay, const Step* step, const Step* end) {
    const Tables tables{replay.objects.bounds(), replay.wram.cells(), replay.races.reads(), &replay};
    const Op* const ops = replay.iram.ops(*replay.code);
    std::uint64_t* const executed = replay.counters.executed();
    const bool isQuick = !Observed || !replay.verifier;
    for (; step != end && step->kind == 0; ++step) {
        const std::uint32_t flips = step->flips();
        if ((flips & Step::kRepeated) != 0) [[unlikely]]
            continue;
        Tasklet& tasklet = replay.tasklets[flips & Step::kThreadMask];
        const Pc pc = tasklet.pc;
        const Op& op = ops[pc];
        if constexpr (Observed) {
            replay.moveTo(step);
            if (replay.watcher() != nullptr && op.kind < Op::Kind::Foreign)
                replay.watcher()->beforeStep(StateView(replay), tasklet, pc, *step, replay.record());
            if (replay.verifier && op.kind < Op::Kind::Foreign)
                replay.verifier->observe(replay, tasklet, pc, step->result());
            if (replay.history && op.kind < Op::Kind::Foreign)
                replay.history->observe(replay, tasklet, pc, step->result());
            if (replay.tornReads.isFollowing() && op.kind < Op::Kind::Foreign)
                replay.tornReads.observe(tasklet, replay.code->at(pc).instruction);
            if (replay.loops.isProbing() && op.kind < Op::Kind::Foreign &&
                replay.loops.observe(replay, tasklet, pc, step->jumps())) {
                endLoopingLaunch(replay);
                continue;
            }
        }
        tasklet.pc = op.successors[(flips & Step::kJump) != 0 ? 1 : 0];
        tasklet.flags ^= flips;
        ++tasklet.instructions;
        ++executed[pc];

        if (!isQuick) {
            // All is left to the full paths.
        } else if (op.kind == Op::Kind::Compute) {
            if (quickCompute(tasklet, op, step->result())) [[likely]]
                continue;
        } else if (op.kind == Op::Kind::Load) {
            if (quickLoad(tables, tasklet, op, pc, step->result())) [[likely]]
                continue;
        } else if (op.kind == Op::Kind::Store) {
            if (quickStore(tables, tasklet, op, pc)) [[likely]]
                continue;
        } else if (op.kind == Op::Kind::Acquire && quickSpin(replay, tasklet, pc)) {
            continue;
        }
        replay.moveTo(step);
        if (executeRarer(replay, tables, tasklet, op, pc, *step, isQuick))
            --step;
        else if (!Observed && replay.tornReads.isFollowing()) [[unlikely]]
            return step + 1;
    }
    return step;
}

} // namespace

const Step* replayProgram(Replay& replay, const Step* step, const Step* end) {
    while (step != end && step->kind == 0) {
        const bool observed = replay.verifier || replay.history || replay.watcher() != nullptr ||
                              replay.loops.isProbing() || replay.tornReads.isFollowing();
        const Step* const pause = step + std::min<std::uint64_t>(end - step, replay.loops.stepsToGo());
        const Step* const next =
            observed ? replaySteps<true>(replay, step, pause) : replaySteps<false>(replay, step, pause);
        replay.loops.advance(next - step);
        step = next;
    }
    return step;
}

} // namespace dpucheck::engine
