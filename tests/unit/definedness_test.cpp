#include "engine/definedness/definedness.h"
#include "engine/definedness/origins.h"

#include <doctest/doctest.h>

#include <functional>
#include <random>

using namespace dpucheck;

namespace {

using Word = std::uint32_t;
using Operation = std::function<Word(Word, Word)>;

engine::Instruction instructionOf(engine::Opcode opcode, engine::Test test = engine::Test::Constant) {
    engine::Instruction instruction;
    instruction.opcode = opcode;
    instruction.left.reg = 1;
    instruction.right.reg = 2;
    instruction.test = test;
    instruction.conditionUse =
        test == engine::Test::Constant ? engine::Instruction::Use::None : engine::Instruction::Use::Set;
    return instruction;
}

/// The bits of the result that some choice of the undefined bits changes.
Word varyingBits(const Operation& operation, engine::Partial a, engine::Partial b) {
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

void checkExact(const engine::Instruction& instruction, const Operation& operation) {
    std::mt19937 random(1);
    const auto someBits = [&]() -> Word { return (Word{1} << random() % 32 | Word{1} << random() % 32) & random(); };
    for (int round = 0; round < 2000; ++round) {
        const engine::Partial a{static_cast<Word>(random()), someBits()};
        const engine::Partial b{round % 2 == 0 ? static_cast<Word>(random()) : a.bits ^ someBits(), someBits()};
        CAPTURE(round);
        REQUIRE(engine::propagate(instruction, {a, b, a, {}, {}}).undefined == varyingBits(operation, a, b));
    }
}

} // namespace

TEST_CASE("a bit is undefined exactly if undefined inputs can change it") {
    const auto asSigned = [](Word word) { return static_cast<std::int32_t>(word); };
    checkExact(instructionOf(engine::Opcode::Add), std::plus<>());
    checkExact(instructionOf(engine::Opcode::Sub), std::minus<>());
    checkExact(instructionOf(engine::Opcode::And), std::bit_and<>());
    checkExact(instructionOf(engine::Opcode::Or), std::bit_or<>());
    checkExact(instructionOf(engine::Opcode::Xor), std::bit_xor<>());
    checkExact(instructionOf(engine::Opcode::AndNot), [](Word a, Word b) { return ~a & b; });
    checkExact(instructionOf(engine::Opcode::Sub, engine::Test::Zero), std::equal_to<>());
    checkExact(instructionOf(engine::Opcode::Sub, engine::Test::BelowUnsigned), std::less<>());
    checkExact(instructionOf(engine::Opcode::Sub, engine::Test::AboveUnsigned), std::greater<>());
    checkExact(instructionOf(engine::Opcode::Sub, engine::Test::BelowSigned),
               [&](Word a, Word b) { return asSigned(a) < asSigned(b); });
    checkExact(instructionOf(engine::Opcode::Sub, engine::Test::AboveSigned),
               [&](Word a, Word b) { return asSigned(a) > asSigned(b); });
}

TEST_CASE("merging a bit-field by addition is a copy, and adding to undefined bits is not") {
    engine::Instruction merge = instructionOf(engine::Opcode::ShiftLeftAdd);
    merge.shift = 8;
    const engine::Definedness merged = engine::propagate(merge, {{0, 0xffff00ff}, {0x5a, 0}, {}, {}, {}});
    CHECK(merged.undefined == 0xffff00ff);
    CHECK_FALSE(merged.computed);
    CHECK(engine::propagate(instructionOf(engine::Opcode::Add), {{0, ~0U}, {1, 0}, {}, {}, {}}).computed);
}

TEST_CASE("the DMA size that a defined value carries is not taken for an origin") {
    engine::Origins origins;
    const engine::OriginId fetched = origins.ofFetch(engine::UseEvent::Source::Mram, 7, {}, 0, 0);
    REQUIRE(origins[fetched].fetch == 7);
    for (const engine::OriginId size : {fetched, 2048U, engine::kOriginIndex}) {
        CHECK(origins[engine::kAskedSize | size].fetch == engine::kNoSite);
        CHECK(origins[origins.afterRead(engine::kAskedSize | size, 9, {}, 0, 4)].fetch == engine::kNoSite);
    }
}
