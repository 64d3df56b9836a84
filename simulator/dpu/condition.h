#pragma once

#include "dpu/records.h"

#include <string_view>

namespace dpucheck::simulator {

/// A tasklet's flags, where a record has their changes.
constexpr std::uint32_t kCarryFlag = dpu::Step::kFlipCarry, kZeroFlag = dpu::Step::kFlipZero;

/// What an instruction leaves for its condition to look at.
struct Outcome {
    /// The bits of `signs`.
    static constexpr std::uint32_t kOverflow = 2, kLess = 4;

    std::uint32_t value = 0;
    /// Depends on the family: the carries of a sum, the count of a shift, both factors, or whether a count is full.
    std::uint32_t detail = 0;
    std::uint32_t signs = 0;
    std::uint32_t flags = 0; ///< As they would be if the instruction wrote both.
};

/// Any condition, as a truth table over six facts, so that testing it takes no branch.
class Condition {
public:
    /// Each includes those before it: the new flags; the signs and the old zero flag; and single bits.
    enum class Facts : std::uint8_t { Flags, Signs, All };

    /// Never holds.
    Condition() = default;
    /// By its name in isa-encodings.tsv.
    explicit Condition(std::string_view name);

    /// The fewest that decide it.
    Facts facts() const;
    template <Facts Asked = Facts::All>
    bool holds(const Outcome& outcome, std::uint32_t source, std::uint32_t flagsBefore) const {
        std::uint32_t row = outcome.flags >> 4;
        if (Asked != Facts::Flags)
            row |= outcome.signs | (flagsBefore & kZeroFlag) >> 3;
        if (Asked == Facts::All)
            row |= ((outcome.value & ofValue_) | (source & ofSource_) | (outcome.detail & ofDetail_)) != 0 ? 1 : 0;
        return (table_ >> row & 1) != 0;
    }

private:
    std::uint64_t table_ = 0;
    /// The bits of which the first fact asks whether any is set.
    std::uint32_t ofValue_ = 0, ofSource_ = 0, ofDetail_ = 0;
};

} // namespace dpucheck::simulator
