#pragma once

#include "dpu/isa/instruction.h"
#include "simulator/dpu/condition.h"

#include <vector>

namespace dpucheck::simulator {

/// An instruction word with all that executing it needs.
struct Operation : dpu::Instruction {
    /// What a checker has no need to tell apart within one opcode.
    enum class Variant : std::uint8_t {
        Plain,
        LeadingOnes,
        LeadingSigns,
        AllOnes,
        SignedLeft,
        SignedRight,
        SignedBoth,
        ConfigureCounter,
        ClearRunBit,
        DebugMemory,
        /// A load whose address is stored to a moment later: another tasklet may come between.
        BeginsUpdate,
    };

    Operation() = default;
    explicit Operation(std::uint64_t word);

    std::uint64_t encoding = 0;
    Variant variant = Variant::Plain;
    std::uint8_t low = dpu::kNoRegister, high = dpu::kNoRegister; ///< Where the halves of the result go.
    std::uint32_t flagsWritten = 0;
    /// Sets of registers. It takes a second turn if the turn before wrote one that it is `stalledBy`.
    std::uint32_t written = 0, stalledBy = 0;
    Condition condition;
};

/// The contents of IRAM, by slot.
class Code {
public:
    /// The slots after `words` hold 0, which does nothing.
    explicit Code(std::span<const std::uint64_t> words = {});

    void write(dpu::Pc slot, std::uint64_t word) { operations_[slot] = Operation(word); }
    const Operation* operations() const { return operations_.data(); }

private:
    std::vector<Operation> operations_;
};

} // namespace dpucheck::simulator
