#pragma once

#include "engine/state/tasklet.h"

namespace dpucheck::debug {

/// The memory that an instruction is about to read and to write. Either may be empty.
struct Touch {
    dpu::Span read, written;
};

inline Touch touchOf(const engine::Tasklet& tasklet, const dpu::Instruction& instruction) {
    using enum dpu::Opcode;
    if (instruction.opcode == Load || instruction.opcode == Store) {
        const dpu::Span bytes = dpu::spanOf(dpu::Space::Wram, tasklet.addressOf(instruction), instruction.size);
        return instruction.opcode == Load ? Touch{.read = bytes} : Touch{.written = bytes};
    }
    if (instruction.opcode != ReadMram && instruction.opcode != WriteMram)
        return {};
    const engine::Move move = tasklet.moveOf(instruction);
    const dpu::Span wram = dpu::spanOf(dpu::Space::Wram, move.wram, move.size),
                    mram = dpu::spanOf(dpu::Space::Mram, move.mram, move.size);
    return move.toMram ? Touch{wram, mram} : Touch{mram, wram};
}

} // namespace dpucheck::debug
