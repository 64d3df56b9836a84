#pragma once

// The registers and memory of a tasklet at a point that it may reach, as far as they can be foreseen.

#include "engine/memory/wram.h"
#include "engine/state/tasklet.h"

#include <vector>

namespace dpucheck::engine {

struct Guess {
    /// What a value is made from.
    static constexpr std::uint8_t kRead = 1, kReread = 2, kOtherFlag = 4, kVariable = 8;

    std::optional<std::uint32_t> bits;
    std::uint8_t sources = 0;

    bool operator==(const Guess&) const = default;
};

class Guesses {
public:
    /// As they are now. `wram` must outlive it and its copies.
    Guesses(const Wram& wram, const Tasklet& tasklet);

    Guess of(const Instruction::Source& source) const;
    void set(std::uint8_t reg, Guess guess);
    /// Memory is taken to change only by the stores that are foreseen.
    Guess load(Address address, unsigned size) const;
    void store(Address address, unsigned size, Guess guess);
    /// Carries out an instruction that only works on registers. Returns the sources of its operands.
    std::uint8_t compute(const Instruction& instruction);
    /// As a function that is not followed leaves them.
    void skipCall();
    /// The sources of the registers in which arguments are passed.
    std::uint8_t argumentSources() const;
    /// Keeps what holds for both. Returns whether that is less than before.
    bool merge(const Guesses& other);
    bool operator==(const Guesses&) const = default;

private:
    struct Stored {
        Address address;
        unsigned size;
        Guess guess;

        bool operator==(const Stored&) const = default;
    };

    const Wram* wram_;
    std::array<Guess, kNoRegister> registers_;
    std::uint8_t flagSources_ = 0;
    std::vector<Stored> stored_;
};

} // namespace dpucheck::engine
