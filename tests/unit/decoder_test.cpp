#include "base/text.h"
#include "dpu/isa/instruction.h"
#include "dpu/isa/isa_table.h"

#include <doctest/doctest.h>

#include <fstream>
#include <sstream>

using namespace dpucheck;

TEST_CASE("the decoder passes every row of isa-vectors.tsv") {
    std::ifstream file(TEST_DATA "/isa-vectors.tsv");
    int rows = 0;
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with('#'))
            continue;
        std::istringstream columns(line);
        std::string digits, name, plain, text;
        for (std::string* column : {&digits, &name, &plain, &text})
            std::getline(columns, *column, '\t');
        CAPTURE(line);
        const std::uint64_t word = std::stoull(digits, nullptr, 16);
        const auto form = dpu::matchForm(word);
        CHECK((form ? base::concat(form->mnemonic, ':', form->form) : "-") == name);
        CHECK(dpu::disassemble(word, false) == plain);
        CHECK(dpu::disassemble(word) == text);
        CHECK((dpu::decode(word).opcode == dpu::Opcode::Unknown) == !form);
        ++rows;
    }
    CHECK(rows == 600);
}

TEST_CASE("an instruction's operands are normalised") {
    const dpu::Instruction store = dpu::decode(0x7d4c45d883af); // sw r19, 3862957, r4
    CHECK(store.opcode == dpu::Opcode::Store);
    CHECK(store.size == 4);
    CHECK(store.left.reg == 19);
    CHECK(store.offset == 3862957);
    CHECK(store.right.reg == 4);

    const dpu::Instruction add = dpu::decode(0x5cb31dea0b6e); // add.s d8, r12, -82, nc12, 0x80005b70
    CHECK(add.lowDestination() == 9);
    CHECK(add.signExtend);
    CHECK(add.right.immediate == static_cast<std::uint32_t>(-82));
    CHECK(add.test == dpu::Test::CarryInto);
    CHECK(add.testedBit == 12);
    CHECK(add.target == 0x5b70 / 8);
}
