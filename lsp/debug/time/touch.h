#pragma once

#include "engine/state/tasklet.h"

namespace dpucheck::debug {

/// The memory that an instruction is about to read and to write. Either may be empty.
struct Touch {
    engine::Span read, written;
};

inline Touch touchOf(const engine::Tasklet& tasklet, const engine::Instruction& instruction) {
    using enum engine::Opcode;
    if (instruction.opcode == Load || instruction.opcode == Store) {
        const engine::Span bytes =
            engine::spanOf(engine::Space::Wram, tasklet.addressOf(instruction), instruction.size);
        return instruction.opcode == Load ? Touch{.read = bytes} : Touch{.written = bytes};
    }
    if (instruction.opcode != ReadMram && instruction.opcode != WriteMram)
        return {};
    const engine::Move move = tasklet.moveOf(instruction);
    const engine::Span wram = engine::spanOf(engine::Space::Wram, move.wram, move.size),
                       mram = engine::spanOf(engine::Space::Mram, move.mram, move.size);
    return move.toMram ? Touch{wram, mram} : Touch{mram, wram};
}

} // namespace dpucheck::debug
