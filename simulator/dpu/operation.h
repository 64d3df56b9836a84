#pragma once

#include "dpu/isa/instruction.h"
#include "simulator/dpu/condition.h"
#include "simulator/time/accounts.h"

#include <vector>

namespace dpucheck::simulator {

/// The first places in kHandlers: one for any instruction, and two that only find out how a slice goes on.
enum : std::uint8_t { kGeneralHandler, kLooksOnward, kLooksAtTarget, kFirstKnownHandler };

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
    dpu::Pc slot = 0;
    std::uint8_t handler = kGeneralHandler; ///< Its index in kHandlers.
    /// The handlers that come after it within a slice: that of the next instruction itself, unless that stalls, starts
    /// a slice or has none of its own.
    struct Links {
        std::uint8_t onward = kLooksOnward, onJump = kLooksAtTarget;
        std::int32_t leap = 0; ///< In bytes, to the operation that `onJump` is given.
    } links;
    bool startsSlice = false; ///< Others could notice when it runs.
    std::uint16_t account = Accounts::kOfCaller;
    Variant variant = Variant::Plain;
    std::uint8_t low = dpu::kNoRegister, high = dpu::kNoRegister; ///< Where the halves of the result go.
    std::uint32_t flagsWritten = 0;
    /// Sets of registers. It takes a second turn if the turn before wrote one that it is `stalledBy`.
    std::uint32_t written = 0, stalledBy = 0;
    Condition condition;
};

/// By slot. The one that follows the last in use stands for all the rest.
class Operations {
public:
    explicit Operations(std::span<const Operation> all) : first_(all.data()), rest_(all.size() - 1) {}

    const Operation& operator[](std::uint32_t slot) const { return first_[std::min(slot, rest_)]; }

private:
    const Operation* first_;
    std::uint32_t rest_;
};

/// The contents of IRAM.
class Code {
public:
    /// The slots after `words` hold 0, which does nothing.
    /// `isRuntimes` may be shorter than they are.
    explicit Code(std::span<const std::uint64_t> words = {}, const std::vector<bool>& isRuntimes = {});

    void write(dpu::Pc slot, std::uint64_t word);
    std::size_t size() const { return size_; }
    Operations operations() const { return Operations(operations_); }

private:
    void link();

    std::size_t size_;
    bool isLinked_ = false;
    std::vector<Operation> operations_;
};

} // namespace dpucheck::simulator
