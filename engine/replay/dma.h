#pragma once

#include "engine/replay/core.h"

namespace dpucheck::engine {

/// What a DMA instruction moves.
struct Move {
    Address wram, mram;
    std::uint32_t size;
    bool toMram;

    bool fits(const Chip& chip) const {
        return wram + size <= chip.wramBytes && std::uint64_t{mram} + size <= chip.mramBytes;
    }
};

Move moveOf(const Tasklet& tasklet, const Instruction& instruction);

/// Describes a DMA to the observer, and carries it out on the shadow state.
void dma(Core& core, Tasklet& tasklet, Pc pc);

} // namespace dpucheck::engine
