#include "engine/replay/foreign.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/replay/dma.h"
#include "engine/replay/host.h"

namespace dpucheck::engine {

void replayForeign(Core& core, const Step& step, bool copiesForHost) {
    if ((step.bits & Step::kRepeated) != 0)
        return;
    const unsigned thread = step.bits & Step::kThreadMask;
    if (thread >= core.chip.threads)
        throw base::Error(
            base::concat("an instruction of thread ", thread, ", which this DPU lacks; the trace is damaged"));
    Tasklet& tasklet = core.tasklets[thread];
    const Pc pc = tasklet.nextPc();
    const auto [entry, isNew] = core.foreignCode.try_emplace(pc);
    if (isNew)
        entry->second = decode(core.iram[pc]);
    const Instruction& instruction = entry->second;

    tasklet.flags ^= step.bits | step.flipZero << 8;
    const bool jumps = (step.bits & Step::kJump) != 0 && instruction.conditionUse == Instruction::Use::Jump;
    std::uint32_t next = jumps ? instruction.target : pc + 1;
    if (instruction.opcode == Opcode::Call)
        next = tasklet.valueOf(instruction.left) + tasklet.valueOf(instruction.right) + instruction.offset;
    else if (instruction.opcode == Opcode::Fault)
        next = pc;
    tasklet.setNextPc(next % kIramSlots);

    if (instruction.opcode == Opcode::Boot && (tasklet.flags & Tasklet::kZero) != 0) {
        if (const unsigned target = tasklet.targetOf(instruction); target < core.chip.threads)
            core.tasklets[target].setNextPc(0);
    } else if (instruction.opcode == Opcode::WriteMram && copiesForHost) {
        if (const Move move = moveOf(tasklet, instruction); move.fits(core.chip))
            writeFromHost(core, spanOf(Space::Mram, move.mram, move.size), true);
    }
    if (instruction.pair && instruction.destination != kNoRegister)
        tasklet.registers[instruction.destination].bits = step.result() >> 32;
    tasklet.registers[instruction.lowDestination()].bits = step.result();
}

} // namespace dpucheck::engine
