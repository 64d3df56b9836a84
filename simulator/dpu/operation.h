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

    /// Whether others could notice when it runs.
    bool startsSlice() const {
        return (opcode >= dpu::Opcode::ReadMram && opcode <= dpu::Opcode::RunBit) || opcode == dpu::Opcode::Time;
    }

    static constexpr std::uint16_t kOfCaller = UINT16_MAX;

    std::uint64_t encoding = 0;
    std::uint8_t handler = 0;          ///< Its index in kHandlers.
    std::uint16_t account = kOfCaller; ///< In Accounts, if it is the user's.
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
    /// `isRuntimes` may be shorter than they are.
    explicit Code(std::span<const std::uint64_t> words = {}, const std::vector<bool>& isRuntimes = {});

    void write(dpu::Pc slot, std::uint64_t word) { operations_[slot] = Operation(word); }
    std::size_t size() const { return size_; }
    const Operation* operations() const { return operations_.data(); }

private:
    std::size_t size_;
    std::vector<Operation> operations_;
};

} // namespace dpucheck::simulator
