#include "engine/replay/foreign.h"

#include "engine/host/copies.h"

namespace dpucheck::engine {

void replayForeign(Replay& replay, const Step& step, bool copiesForHost) {
    if (step.isRepeated())
        return;
    Tasklet& tasklet = replay.executing(step.thread());
    const Pc pc = tasklet.nextPc();
    const Instruction& instruction = replay.iram.decoded(pc);

    tasklet.flags ^= step.flips();
    const bool jumps = step.jumps() && instruction.conditionUse == Instruction::Use::Jump;
    std::uint32_t next = jumps ? instruction.target : pc + 1;
    if (instruction.opcode == Opcode::Call)
        next = tasklet.valueOf(instruction.left) + tasklet.valueOf(instruction.right) + instruction.offset;
    else if (instruction.opcode == Opcode::Fault)
        next = pc;
    tasklet.setNextPc(next % kIramSlots);

    if (instruction.opcode == Opcode::Boot && (tasklet.flags & Tasklet::kZero) != 0) {
        if (const unsigned target = tasklet.targetOf(instruction); target < replay.chip.threads)
            replay.tasklets[target].setNextPc(0);
    } else if (instruction.opcode == Opcode::WriteMram && copiesForHost) {
        if (const Move move = tasklet.moveOf(instruction); move.fits(replay.chip))
            writeFromHost(replay, spanOf(Space::Mram, move.mram, move.size), true);
    }
    if (instruction.pair && instruction.destination != kNoRegister)
        tasklet.registers[instruction.destination].bits = step.result() >> 32;
    tasklet.registers[instruction.lowDestination()].bits = step.result();
}

} // namespace dpucheck::engine
