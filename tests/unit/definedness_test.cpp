#include "engine/definedness/definedness.h"
#include "engine/definedness/origins.h"

#include <doctest/doctest.h>

#include <functional>
#include <random>

using namespace dpucheck;

namespace {

using Word = std::uint32_t;
using Operation = std::function<Word(Word, Word)>;

dpu::Instruction instructionOf(dpu::Opcode opcode, dpu::Test test = dpu::Test::Constant) {
    dpu::Instruction instruction;
    instruction.opcode = opcode;
    instruction.left.reg = 1;
    instruction.right.reg = 2;
    instruction.test = test;
    instruction.conditionUse = test == dpu::Test::Constant ? dpu::Instruction::Use::None : dpu::Instruction::Use::Set;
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

void checkExact(const dpu::Instruction& instruction, const Operation& operation) {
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
    checkExact(instructionOf(dpu::Opcode::Add), std::plus<>());
    checkExact(instructionOf(dpu::Opcode::Sub), std::minus<>());
    checkExact(instructionOf(dpu::Opcode::And), std::bit_and<>());
    checkExact(instructionOf(dpu::Opcode::Or), std::bit_or<>());
    checkExact(instructionOf(dpu::Opcode::Xor), std::bit_xor<>());
    checkExact(instructionOf(dpu::Opcode::AndNot), [](Word a, Word b) { return ~a & b; });
    checkExact(instructionOf(dpu::Opcode::Sub, dpu::Test::Zero), std::equal_to<>());
    checkExact(instructionOf(dpu::Opcode::Sub, dpu::Test::BelowUnsigned), std::less<>());
    checkExact(instructionOf(dpu::Opcode::Sub, dpu::Test::AboveUnsigned), std::greater<>());
    checkExact(instructionOf(dpu::Opcode::Sub, dpu::Test::BelowSigned),
               [&](Word a, Word b) { return asSigned(a) < asSigned(b); });
    checkExact(instructionOf(dpu::Opcode::Sub, dpu::Test::AboveSigned),
               [&](Word a, Word b) { return asSigned(a) > asSigned(b); });
}

TEST_CASE("merging a bit-field by addition is a copy, and adding to undefined bits is not") {
    dpu::Instruction merge = instructionOf(dpu::Opcode::ShiftLeftAdd);
    merge.shift = 8;
    const engine::Definedness merged = engine::propagate(merge, {{0, 0xffff00ff}, {0x5a, 0}, {}, {}, {}});
    CHECK(merged.undefined == 0xffff00ff);
    CHECK_FALSE(merged.computed);
    CHECK(engine::propagate(instructionOf(dpu::Opcode::Add), {{0, ~0U}, {1, 0}, {}, {}, {}}).computed);
}

TEST_CASE("only a size that no DMA can have gets an origin, and their number is bounded") {
    engine::Origins origins;
    for (const std::int32_t size : {8, 16, 2048})
        CHECK(origins.ofAskedSize(size) == 0);
    for (const std::int32_t size : {0, -8, 12, 2056}) {
        const engine::OriginId id = origins.ofAskedSize(size);
        CHECK(origins[id].askedSize == size);
        CHECK(!origins[origins.afterRead(id, 9, {}, 0, 4)].askedSize);
    }
    for (std::int32_t size = 4096; size < 100'000; ++size)
        REQUIRE(origins[origins.ofAskedSize(size)].askedSize == size);
    CHECK(origins.footprint() < 2'000'000);
}
