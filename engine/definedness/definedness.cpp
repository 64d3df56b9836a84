#include "engine/definedness/definedness.h"

#include <bit>

namespace dpucheck::engine {
namespace {

constexpr std::uint32_t kSignBit = 0x80000000, kAll = 0xffffffff;
constexpr Partial kClear{0, 0}, kSet{1, 0};

Partial inverted(Partial word) {
    return {~word.bits, word.undefined};
}

Partial both(Partial a, Partial b) {
    return {a.bits & b.bits, (a.undefined | b.undefined) & a.most() & b.most()};
}

Partial either(Partial a, Partial b) {
    return inverted(both(inverted(a), inverted(b)));
}

/// a + b + carry. Carries grow with the inputs, so one is undefined exactly if the extreme sums disagree on it.
struct Sum {
    Partial a, b, carry;

    std::uint64_t differences(std::uint32_t mask = kAll) const {
        const std::uint64_t least = std::uint64_t{a.least() & mask} + (b.least() & mask) + carry.least();
        const std::uint64_t most = std::uint64_t{a.most() & mask} + (b.most() & mask) + carry.most();
        return least ^ most;
    }
    Partial value() const {
        return {a.least() + b.least() + carry.least(),
                a.undefined | b.undefined | static_cast<std::uint32_t>(differences())};
    }
    bool carryUndefined(unsigned intoBit = 32) const {
        return (differences(kAll >> (32 - intoBit)) >> intoBit & 1) != 0;
    }
    /// The same sum in the order of signed numbers.
    Sum biased() const { return {{a.bits ^ kSignBit, a.undefined}, {b.bits ^ kSignBit, b.undefined}, carry}; }
};

std::uint32_t shiftedBits(Opcode opcode, std::uint32_t word, unsigned count, std::uint32_t fill) {
    const std::uint64_t leftward = std::uint64_t{word} << count, rightward = std::uint64_t{word} << 32 >> count;
    switch (opcode) {
    case Opcode::ShiftRight:
    case Opcode::ShiftRightAdd: return word >> count;
    case Opcode::ShiftArithmetic: return static_cast<std::int32_t>(word) >> count;
    case Opcode::RotateLeft:
    case Opcode::RotateLeftAdd: return std::rotl(word, static_cast<int>(count));
    case Opcode::RotateRight: return std::rotr(word, static_cast<int>(count));
    case Opcode::ShiftLeftOnes: return leftward | (fill & ~(kAll << count));
    case Opcode::ShiftRightOnes: return word >> count | (fill & ~(kAll >> count));
    case Opcode::LostLeft: return leftward >> 32;
    case Opcode::LostRight: return rightward;
    case Opcode::LostLeftOnes: return leftward >> 32 | (fill & kAll << count);
    case Opcode::LostRightOnes: return rightward | (fill & kAll >> count);
    default: return leftward;
    }
}

Partial shifted(Opcode opcode, Partial word, Partial count) {
    if ((count.undefined & 31) != 0)
        return {0, kAll};
    return {shiftedBits(opcode, word.bits, count.bits & 31, kAll),
            shiftedBits(opcode, word.undefined, count.bits & 31, 0)};
}

Partial product(const Instruction& instruction, Partial a, Partial b) {
    const auto byte = [](Partial word, unsigned index) {
        return Partial{word.bits >> 8 * index & 0xff, word.undefined >> 8 * index & 0xff};
    };
    a = byte(a, instruction.leftByte);
    b = byte(b, instruction.rightByte);
    if (a.most() == 0 || b.most() == 0)
        return {};
    return {a.least() * b.least(), smearedUp(a.undefined | b.undefined) & (instruction.isSigned ? kAll : 0xffff)};
}

Partial equalBytes(Partial a, Partial b) {
    Partial result;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        const std::uint32_t undefined = (a.undefined | b.undefined) >> shift & 0xff;
        if (((a.bits ^ b.bits) >> shift & 0xff & ~undefined) == 0)
            (undefined != 0 ? result.undefined : result.bits) |= 1U << shift;
    }
    return result;
}

bool isZeroUndefined(Partial word) {
    return word.undefined != 0 && word.least() == 0;
}

/// The value before any condition is applied, with the sum behind it if there is one.
struct Result {
    Partial value;
    Sum sum{};
    bool computed = false;
};

Result added(Partial a, Partial b, Partial carry) {
    const Sum sum{a, b, carry};
    // Compilers merge bit-fields with an addition in which no carry can arise.
    return {sum.value(), sum, (a.most() & b.most()) != 0 || carry.most() != 0};
}

Result compute(const Instruction& instruction, const Operands& inputs) {
    const Partial a = inputs.left, b = inputs.right, count{instruction.shift, 0};
    const Opcode opcode = instruction.opcode;
    switch (opcode) {
    case Opcode::Add: return added(a, b, kClear);
    case Opcode::AddCarry: return added(a, b, inputs.carry);
    case Opcode::Sub: return added(a, inverted(b), kSet);
    case Opcode::SubCarry: return added(a, inverted(b), inputs.carry);
    case Opcode::ShiftLeftSub: return added(a, inverted(shifted(opcode, b, count)), kSet);
    case Opcode::ShiftLeftAdd:
    case Opcode::ShiftRightAdd:
    case Opcode::RotateLeftAdd: return added(a, shifted(opcode, b, count), kClear);
    case Opcode::And: return {both(a, b)};
    case Opcode::AndNot: return {both(inverted(a), b)};
    case Opcode::Nand: return {inverted(both(a, b))};
    case Opcode::Or: return {either(a, b)};
    case Opcode::OrNot: return {either(inverted(a), b)};
    case Opcode::Nor: return {inverted(either(a, b))};
    case Opcode::Xor:
    case Opcode::Nxor:
        return {{opcode == Opcode::Xor ? a.bits ^ b.bits : ~(a.bits ^ b.bits), a.undefined | b.undefined},
                {},
                ((a.undefined & b.most()) | (b.undefined & a.most())) != 0};
    case Opcode::Multiply: return {product(instruction, a, b), {}, true};
    case Opcode::Count: return {{0, a.undefined != 0 ? 63U : 0}, {}, true};
    case Opcode::Extend:
        return {{extended(a.bits, instruction.size, instruction.isSigned),
                 extended(a.undefined, instruction.size, instruction.isSigned)}};
    case Opcode::CompareBytes: return {equalBytes(a, b), {}, true};
    case Opcode::Saturate: return {{0, (a.undefined & kSignBit) != 0 ? kAll : 0}, {}, true};
    case Opcode::Hash: return {{0, (a.undefined | b.undefined) != 0 ? kAll : 0}, {}, true};
    case Opcode::Time: return {};
    default: return {shifted(opcode, a, b), {}, (b.undefined & 31) != 0};
    }
}

bool isConditionUndefined(const Instruction& instruction, const Operands& inputs, const Result& result,
                          bool zeroUndefined) {
    const Sum& sum = result.sum;
    const bool mayBeZero = zeroUndefined || result.value.most() == 0;
    const bool wideZeroUndefined =
        mayBeZero && inputs.zero.most() != 0 && (zeroUndefined || inputs.zero.undefined != 0);
    const auto above = [&](const Sum& ordered) {
        return instruction.opcode == Opcode::Sub ? Sum{ordered.a, ordered.b, kClear}.carryUndefined()
                                                 : ordered.carryUndefined() || zeroUndefined;
    };
    switch (instruction.test) {
    case Test::Constant: return false;
    case Test::Zero: return zeroUndefined;
    case Test::Sign: return (result.value.undefined & kSignBit) != 0;
    case Test::Parity: return (result.value.undefined & 1) != 0;
    case Test::SourceZero: return isZeroUndefined(inputs.ra);
    case Test::SourceSign: return (inputs.ra.undefined & kSignBit) != 0;
    case Test::SourceParity: return (inputs.ra.undefined & 1) != 0;
    case Test::Carry:
    case Test::BelowUnsigned: return sum.carryUndefined();
    case Test::Overflow: return sum.carryUndefined(31) || ((sum.a.undefined | sum.b.undefined) & kSignBit) != 0;
    case Test::CarryInto: return sum.carryUndefined(instruction.testedBit);
    case Test::AboveUnsigned: return above(sum);
    case Test::BelowSigned: return sum.biased().carryUndefined();
    case Test::AboveSigned: return above(sum.biased());
    case Test::WideZero: return wideZeroUndefined;
    case Test::WideUnsigned: return sum.carryUndefined() || wideZeroUndefined;
    case Test::WideSigned: return sum.biased().carryUndefined() || wideZeroUndefined;
    case Test::ShiftCount: return (inputs.right.undefined & 32) != 0;
    case Test::Result: return result.value.undefined != 0;
    // It only picks the shorter of two ways to the same product, and that product is undefined anyway.
    case Test::SmallFactors: return false;
    }
    return false;
}

} // namespace

std::uint32_t extended(std::uint32_t word, unsigned size, bool isSigned) {
    const unsigned spare = 32 - 8 * size;
    return isSigned ? static_cast<std::int32_t>(word << spare) >> spare : word << spare >> spare;
}

Definedness propagate(const Instruction& instruction, const Operands& given) {
    Operands inputs = given;
    const Opcode opcode = instruction.opcode;
    const bool subtracts = opcode == Opcode::Sub || opcode == Opcode::SubCarry;
    if ((subtracts || opcode == Opcode::Xor || opcode == Opcode::Nxor) && instruction.left.reg == instruction.right.reg)
        inputs.left.undefined = inputs.right.undefined = 0; // x - x and x ^ x do not depend on x.

    const Result result = compute(instruction, inputs);
    const Partial a = inputs.left, b = inputs.right;
    const bool knownToDiffer =
        subtracts && result.sum.carry.least() == 1 && ((a.bits ^ b.bits) & ~(a.undefined | b.undefined)) != 0;
    Definedness outcome;
    outcome.undefined = result.value.undefined;
    outcome.computed = result.computed;
    outcome.carryUndefined = result.sum.carryUndefined();
    outcome.zeroUndefined = isZeroUndefined(result.value) && !knownToDiffer;
    if (opcode >= Opcode::ShiftLeftAdd && opcode <= Opcode::RotateLeftAdd)
        outcome.zeroUndefined = isZeroUndefined(shifted(opcode, b, {instruction.shift, 0}));
    outcome.conditionUndefined = isConditionUndefined(instruction, inputs, result, outcome.zeroUndefined);
    if (instruction.conditionUse == Instruction::Use::Set) {
        outcome.undefined = outcome.conditionUndefined ? 1 : 0;
        outcome.computed = true;
    }
    return outcome;
}

} // namespace dpucheck::engine
