// The loop that every instruction goes through, with about 40 processor cycles to spend on each.
//
// Tasklets interleave, so the branch on an op's kind predicts badly; everything else is kept free of branches
// that depend on the data. What a quick path declines is executed in full.

#include "engine/replay/replay.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/calls/calls.h"
#include "engine/replay/access.h"
#include "engine/replay/compute.h"
#include "engine/replay/dma.h"
#include "engine/replay/foreign.h"
#include "engine/replay/launch.h"
#include "engine/replay/quick_paths.h"

namespace dpucheck::engine {
namespace {

/// A record's two flag bits, where Tasklet::flags has them.
QUICK std::uint32_t flipsOf(const Step& step) {
    return step.bits | step.flipZero << 8;
}

void executeInFull(Core& core, Tasklet& tasklet, Pc pc, const Step& step) {
    const Opcode opcode = core.code.at(pc).instruction.opcode;
    switch (opcode) {
    case Opcode::Load: load(core, tasklet, pc, step.result()); break;
    case Opcode::Store: store(core, tasklet, pc); break;
    case Opcode::MulStep:
    case Opcode::DivStep:
    case Opcode::MovePair:
    case Opcode::SwapPair: computePair(core, tasklet, pc, step.result()); break;
    case Opcode::ReadMram:
    case Opcode::WriteMram: dma(core, tasklet, pc); break;
    case Opcode::Boot:
    case Opcode::Resume:
    case Opcode::Stop: schedule(core, tasklet, pc); break;
    case Opcode::Fault: executeFault(core, tasklet, pc); break;
    case Opcode::Unknown: jumpWild(core, tasklet, pc, "a word that is no instruction was executed"); break;
    case Opcode::LoadIram:
        throw base::Error("the program replaces its own code with `ldmai`, so the executable no longer says what runs; "
                          "check a build without overlays");
    default: compute(core, tasklet, pc, step.result(), tasklet.flags ^ flipsOf(step));
    }
}

/// Takes back what the loop did before it saw that the record is not of a running tasklet in the program's code.
/// Returns whether the record is to be replayed again.
bool handleStranger(Core& core, Tasklet& tasklet, Pc pc, const Step& step) {
    tasklet.pc = pc;
    tasklet.flags ^= flipsOf(step);
    --tasklet.instructions;
    --core.code.ops()[pc].executed;
    const Pc next = tasklet.nextPc();
    if (core.debugged && core.code.op(next).kind == Op::Kind::Foreign &&
        tasklet.id < static_cast<int>(core.chip.threads))
        replayForeign(core, step);
    else if (pc != kParked)
        throw base::Error(base::concat("tasklet ", tasklet.id, " runs at ", base::hex(0x80000000 + 8 * pc),
                                       ", where the program's code is not loaded; the trace is damaged"));
    else if (wakeUnexpectedly(core, tasklet))
        return true;
    else
        tasklet.flags ^= flipsOf(step);
    return false;
}

/// Whatever the loop does not do itself. Returns whether the record is to be replayed again.
QUICK bool executeRarer(Core& core, Tables tables, Tasklet& tasklet, const Op& op, Pc pc, const Step& step) {
    const std::uint64_t result = step.result();
    bool done = true;
    switch (op.kind) {
    case Op::Kind::ComputePair:
        done = quickCompute(tasklet, op, result);
        if (done)
            tasklet.registers[op.destination - 1] = {static_cast<std::uint32_t>(result >> 32)};
        break;
    case Op::Kind::Step: done = quickStep(tasklet, op, result); break;
    case Op::Kind::LoadPair: done = quickLoadPair(tables, tasklet, op, pc, result); break;
    case Op::Kind::StorePair: done = quickStorePair(tables, tasklet, op, pc); break;
    case Op::Kind::FrameAddress:
        if (!quickCompute(tasklet, op, result))
            executeInFull(core, tasklet, pc, step);
        tasklet.registers[op.destination].tag = frameAddressTag(core, tasklet, pc, result);
        break;
    case Op::Kind::MoveStackPointer:
        if (!quickCompute(tasklet, op, result))
            executeInFull(core, tasklet, pc, step);
        moveStackPointer(core, tasklet, pc);
        break;
    case Op::Kind::Call: call(core, tasklet, pc); break;
    case Op::Kind::Return: returnFromCall(core, tasklet, pc); break;
    case Op::Kind::Jump: jump(core, tasklet, pc); break;
    case Op::Kind::Acquire: acquire(core, tasklet, pc); break;
    case Op::Kind::Release: release(core, tasklet, pc); break;
    case Op::Kind::Foreign:
    case Op::Kind::Parked: return handleStranger(core, tasklet, pc, step);
    default: done = false;
    }
    if (!done)
        executeInFull(core, tasklet, pc, step);
    return false;
}

/// `Observed` is the slower variant that shows each instruction to the verifier and the history.
template <bool Observed>
const Step* replaySteps(Core& core, const Step* step, const Step* end) {
    const Tables tables{core.objects.bounds(), core.wram.cells.data()};
    Op* const ops = core.code.ops();
    for (; step != end && step->kind == 0; ++step) {
        const std::uint32_t flips = flipsOf(*step);
        if ((flips & Step::kRepeated) != 0) [[unlikely]]
            continue;
        Tasklet& tasklet = core.tasklets[flips & Step::kThreadMask];
        const Pc pc = tasklet.pc;
        Op& op = ops[pc];
        if constexpr (Observed) {
            core.currentStep = step;
            if (core.verifier && op.kind < Op::Kind::Foreign)
                core.verifier->observe(core, tasklet, pc, step->result());
            if (core.history && op.kind < Op::Kind::Foreign)
                core.history->observe(core, tasklet, pc, step->result());
        }
        tasklet.pc = op.successors[(flips & Step::kJump) != 0 ? 1 : 0];
        tasklet.flags ^= flips;
        ++tasklet.instructions;
        ++op.executed;

        if (op.kind == Op::Kind::Compute) {
            if (quickCompute(tasklet, op, step->result())) [[likely]]
                continue;
        } else if (op.kind == Op::Kind::Load) {
            if (quickLoad(tables, tasklet, op, pc, step->result())) [[likely]]
                continue;
        } else if (op.kind == Op::Kind::Store) {
            if (quickStore(tables, tasklet, op, pc)) [[likely]]
                continue;
        } else if (op.kind == Op::Kind::Acquire && quickSpin(core, tasklet, pc)) {
            continue;
        }
        core.currentStep = step;
        if (executeRarer(core, tables, tasklet, op, pc, *step))
            --step;
    }
    return step;
}

} // namespace

const Step* replay(Core& core, const Step* step, const Step* end) {
    const bool observed = core.options.verify || core.options.history != 0;
    return observed ? replaySteps<true>(core, step, end) : replaySteps<false>(core, step, end);
}

} // namespace dpucheck::engine
