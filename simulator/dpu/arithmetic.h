#pragma once

// The values that instructions compute.

#include "simulator/dpu/operation.h"

#include <bit>

namespace dpucheck::simulator {

constexpr Outcome outcomeOf(std::uint32_t value, std::uint32_t detail = 0) {
    return {value, detail, 0, value == 0 ? kZeroFlag : 0};
}

constexpr Outcome sumOf(std::uint32_t left, std::uint32_t right, std::uint32_t carry) {
    const std::uint64_t wide = std::uint64_t{left} + right + carry;
    const auto sum = static_cast<std::uint32_t>(wide);
    const std::uint32_t overflow = ((left ^ sum) & (right ^ sum)) >> 31;
    return {sum, left ^ right ^ sum, overflow * Outcome::kOverflow | (overflow ^ sum >> 31) * Outcome::kLess,
            static_cast<std::uint32_t>(wide >> 32) * kCarryFlag | (sum == 0 ? kZeroFlag : 0)};
}

/// The zero flag is about the shifted operand alone.
constexpr Outcome shiftedSumOf(std::uint32_t sum, std::uint32_t shifted) {
    return {sum, 0, 0, shifted == 0 ? kZeroFlag : 0};
}

/// The bits that a shift by `count` pushes out.
constexpr std::uint32_t lostLeft(std::uint32_t value, std::uint32_t count) {
    return std::uint64_t{value} << (count & 31) >> 32;
}
constexpr std::uint32_t lostRight(std::uint32_t value, std::uint32_t count) {
    return std::uint64_t{value} << 32 >> (count & 31);
}

constexpr std::uint32_t extended(std::uint32_t value, unsigned bytes, bool isSigned) {
    const unsigned spare = 32 - 8 * bytes;
    return isSigned ? static_cast<std::int32_t>(value << spare) >> spare : value << spare >> spare;
}

inline Outcome productOf(const Operation& operation, std::uint32_t left, std::uint32_t right) {
    using enum Operation::Variant;
    const Operation::Variant signs = operation.variant;
    return outcomeOf(extended(left >> 8 * operation.leftByte, 1, signs == SignedLeft || signs == SignedBoth) *
                         extended(right >> 8 * operation.rightByte, 1, signs == SignedRight || signs == SignedBoth),
                     left | right);
}

constexpr Outcome countOf(Operation::Variant what, std::uint32_t value) {
    using enum Operation::Variant;
    const bool ofOnes = what == LeadingOnes || (what == LeadingSigns && value >> 31 != 0);
    const std::uint32_t count = what == AllOnes ? std::popcount(value) : std::countl_zero(ofOnes ? ~value : value);
    return outcomeOf(what == LeadingSigns ? count - 1 : count, count == 32 ? 1 : 0);
}

constexpr std::uint32_t equalBytes(std::uint32_t left, std::uint32_t right) {
    std::uint32_t marks = 0;
    for (unsigned shift = 0; shift < 32; shift += 8)
        marks |= ((left ^ right) >> shift & 0xff) == 0 ? 1U << shift : 0;
    return marks;
}

constexpr std::uint32_t hashOf(std::uint32_t value, std::uint32_t recipe) {
    const unsigned width = 7 + (recipe >> 2 & 3);
    return (value ^ value >> width ^ ((recipe & 1) != 0 ? value >> 2 * width : 0)) & ((1U << width) - 1);
}

} // namespace dpucheck::simulator
