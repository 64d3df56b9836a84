#include "engine/definedness.h"

#include <doctest/doctest.h>

#include <functional>
#include <random>

using namespace dpucheck;

namespace {

using Word = std::uint32_t;
using Operation = std::function<Word(Word, Word)>;

Instruction instructionOf(Opcode opcode, Test test = Test::Constant) {
    Instruction instruction;
    instruction.opcode = opcode;
    instruction.left.reg = 1;
    instruction.right.reg = 2;
    instruction.test = test;
    instruction.conditionUse = test == Test::Constant ? Instruction::Use::None : Instruction::Use::Set;
    return instruction;
}

/// The bits of the result that some choice of the undefined bits changes.
Word varyingBits(const Operation& operation, Partial a, Partial b) {
    Word varying = 0;
    for (Word x = a.undefined;; x = (x - 1) & a.undefined) {
        for (Word y = b.undefined;; y = (y - 1) & b.undefined) {
            varying |= operation(a.least() | x, b.least() | y) ^ operation(a.least(), b.least());
            if (y == 0)
                break;
        }
        if (x == 0)
            return varying;
    }
}

void checkExact(const Instruction& instruction, const Operation& operation) {
    std::mt19937 random(1);
    const auto someBits = [&]() -> Word { return (Word{1} << random() % 32 | Word{1} << random() % 32) & random(); };
    for (int round = 0; round < 2000; ++round) {
        const Partial a{static_cast<Word>(random()), someBits()};
        const Partial b{round % 2 == 0 ? static_cast<Word>(random()) : a.bits ^ someBits(), someBits()};
        CAPTURE(round);
        REQUIRE(propagate(instruction, {a, b, a, {}, {}}).undefined == varyingBits(operation, a, b));
    }
}

} // namespace

TEST_CASE("a bit is undefined exactly if undefined inputs can change it") {
    const auto asSigned = [](Word word) { return static_cast<std::int32_t>(word); };
    checkExact(instructionOf(Opcode::Add), std::plus<>());
    checkExact(instructionOf(Opcode::Sub), std::minus<>());
    checkExact(instructionOf(Opcode::And), std::bit_and<>());
    checkExact(instructionOf(Opcode::Or), std::bit_or<>());
    checkExact(instructionOf(Opcode::Xor), std::bit_xor<>());
    checkExact(instructionOf(Opcode::AndNot), [](Word a, Word b) { return ~a & b; });
    checkExact(instructionOf(Opcode::Sub, Test::Zero), std::equal_to<>());
    checkExact(instructionOf(Opcode::Sub, Test::BelowUnsigned), std::less<>());
    checkExact(instructionOf(Opcode::Sub, Test::AboveUnsigned), std::greater<>());
    checkExact(instructionOf(Opcode::Sub, Test::BelowSigned),
               [&](Word a, Word b) { return asSigned(a) < asSigned(b); });
    checkExact(instructionOf(Opcode::Sub, Test::AboveSigned),
               [&](Word a, Word b) { return asSigned(a) > asSigned(b); });
}

TEST_CASE("merging a bit-field by addition is a copy, and adding to undefined bits is not") {
    Instruction merge = instructionOf(Opcode::ShiftLeftAdd);
    merge.shift = 8;
    const Definedness merged = propagate(merge, {{0, 0xffff00ff}, {0x5a, 0}, {}, {}, {}});
    CHECK(merged.undefined == 0xffff00ff);
    CHECK_FALSE(merged.computed);
    CHECK(propagate(instructionOf(Opcode::Add), {{0, ~0U}, {1, 0}, {}, {}, {}}).computed);
}
