#pragma once

// Which bits of a result are undefined, given which bits of the sources are. A bit is called undefined only if
// the undefined inputs could change it; where that is costly to know, the answer errs towards "undefined".

#include "dpu/isa/instruction.h"

namespace dpucheck::engine {

/// A word of which some bits are undefined. `bits` means nothing at those positions.
struct Partial {
    std::uint32_t bits = 0;
    std::uint32_t undefined = 0;

    std::uint32_t least() const { return bits & ~undefined; }
    std::uint32_t most() const { return bits | undefined; }
};

struct Operands {
    Partial left, right;
    Partial ra;
    Partial carry, zero; ///< The flags before the instruction, in bit 0.
};

struct Definedness {
    std::uint32_t undefined = 0;
    bool carryUndefined = false;
    bool zeroUndefined = false;
    bool conditionUndefined = false;
    /// The undefined bits took part in arithmetic, rather than being moved, masked or merged.
    bool computed = false;
};

/// For an instruction that `isComputation`.
Definedness propagate(const Instruction& instruction, const Operands& inputs);

/// The lowest `size` bytes of `word`, extended to 32 bits.
std::uint32_t extended(std::uint32_t word, unsigned size, bool isSigned);

/// All bits from the lowest set one upward: how far a carry or a product can take it.
constexpr std::uint32_t smearedUp(std::uint32_t bits) {
    return bits | (0 - bits);
}

} // namespace dpucheck::engine
