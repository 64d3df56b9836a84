#include "engine/polls/guesses.h"

#include "engine/definedness/definedness.h"

namespace dpucheck::engine {
namespace {

constexpr std::uint8_t kArgumentRegisters = 8, kScratchRegisters = 14;

/// Only what addresses are made with. A counter that wraps round must come out as unknown, and not as moving on.
std::optional<std::uint32_t> foreseenResult(const Instruction& instruction, std::uint32_t left, std::uint32_t right) {
    switch (instruction.opcode) {
    case Opcode::Add: return left + right;
    case Opcode::Sub: return left - right;
    case Opcode::Or: return left | right;
    case Opcode::And: return (right & 0xf0) == 0xf0 ? std::optional(left & right) : std::nullopt;
    case Opcode::ShiftLeft: return left << right % 32;
    case Opcode::ShiftLeftAdd: return left + (right << instruction.shift);
    case Opcode::ShiftRightAdd: return left + (right >> instruction.shift);
    default: return std::nullopt;
    }
}

bool widenTo(Guess& own, const Guess& other) {
    const Guess both{own.bits == other.bits ? own.bits : std::nullopt,
                     static_cast<std::uint8_t>(own.sources | other.sources)};
    return std::exchange(own, both) != both;
}

} // namespace

Guesses::Guesses(const Wram& wram, const Tasklet& tasklet) : wram_(&wram) {
    for (std::uint8_t reg = 0; reg < kNoRegister; ++reg) {
        const Value& value = tasklet.registers[reg];
        registers_[reg] = {value.undefined == 0 ? std::optional(value.bits) : std::nullopt,
                           reg < kZeroRegister ? Guess::kVariable : std::uint8_t{}};
    }
}

Guess Guesses::of(const Instruction::Source& source) const {
    return source.reg == kZeroRegister || source.reg >= kNoRegister ? Guess{source.immediate} : registers_[source.reg];
}

void Guesses::set(std::uint8_t reg, Guess guess) {
    if (reg < kZeroRegister)
        registers_[reg] = guess;
}

Guess Guesses::load(Address address, unsigned size) const {
    std::optional<std::uint8_t> overlapping;
    for (const Stored& entry : stored_) {
        if (entry.address == address && entry.size == size)
            return entry.guess;
        if (entry.address < address + size && address < entry.address + entry.size)
            overlapping = overlapping.value_or(0) | entry.guess.sources;
    }
    if (overlapping || address >= kWramBytes || address % 4 + size > 4)
        return {std::nullopt, overlapping.value_or(Guess::kVariable)};
    const Cell& cell = wram_->at(address);
    const unsigned shift = 8 * (address % 4);
    const bool isKnown = !cell.isUnknown() && extended(cell.value.undefined >> shift, size, false) == 0;
    return {isKnown ? std::optional(extended(cell.value.bits >> shift, size, false)) : std::nullopt, Guess::kVariable};
}

void Guesses::store(Address address, unsigned size, Guess guess) {
    std::erase_if(stored_, [&](const Stored& entry) {
        return entry.address >= address && entry.address + entry.size <= address + size;
    });
    stored_.push_back({address, size, guess});
}

std::uint8_t Guesses::compute(const Instruction& instruction) {
    const Opcode opcode = instruction.opcode;
    const Guess left = of(instruction.left), right = of(instruction.right);
    Guess low{std::nullopt, static_cast<std::uint8_t>(left.sources | right.sources)};
    if (opcode == Opcode::AddCarry || opcode == Opcode::SubCarry)
        low.sources |= flagSources_;
    if (!instruction.isComputation()) {
        const bool isStep = opcode == Opcode::MulStep || opcode == Opcode::DivStep;
        low.sources |= of({static_cast<std::uint8_t>((isStep ? instruction.right : instruction.left).reg + 1)}).sources;
    } else if (left.bits && right.bits && instruction.conditionUse != Instruction::Use::Set) {
        low.bits = foreseenResult(instruction, *left.bits, *right.bits);
    }
    if (instruction.writesCarry || instruction.writesZero)
        flagSources_ = low.sources;
    if (instruction.pair)
        set(instruction.destination, {std::nullopt, low.sources});
    set(instruction.lowDestination(), low);
    return low.sources;
}

std::uint8_t Guesses::argumentSources() const {
    std::uint8_t sources = 0;
    for (std::uint8_t reg = 0; reg < kArgumentRegisters; ++reg)
        sources |= registers_[reg].sources;
    return sources;
}

void Guesses::skipCall() {
    const Guess result{std::nullopt, static_cast<std::uint8_t>(argumentSources() | Guess::kVariable)};
    for (std::uint8_t reg = 0; reg < kScratchRegisters; ++reg)
        registers_[reg] = reg < 2 ? result : Guess{std::nullopt, Guess::kVariable};
}

bool Guesses::merge(const Guesses& other) {
    bool changed = (other.flagSources_ & ~flagSources_) != 0;
    flagSources_ |= other.flagSources_;
    for (std::uint8_t reg = 0; reg < kZeroRegister; ++reg)
        changed |= widenTo(registers_[reg], other.registers_[reg]);
    for (const Stored& theirs : other.stored_)
        if (std::ranges::none_of(
                stored_, [&](const Stored& own) { return own.address == theirs.address && own.size == theirs.size; }))
            stored_.push_back({theirs.address, theirs.size, load(theirs.address, theirs.size)});
    for (Stored& own : stored_)
        changed |= widenTo(own.guess, other.load(own.address, own.size));
    return changed;
}

} // namespace dpucheck::engine
