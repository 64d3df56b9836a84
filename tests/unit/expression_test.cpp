#include "judge_fixture.h"

#include <random>

using namespace dpucheck;
using namespace dpucheck::test;

namespace {

/// A template as it comes out for a read in `helper` at `offset` of `factors`.
std::string shown(const std::string& text, int offset = 20, std::uint32_t size = 4) {
    Trial trial("lists: {tables: [factors, bias], sizes: [4, 0x8]}\nmacros: {wide: access.size >= 4}\n"
                "rules:\n  r:\n    event: access\n    message: |\n      " +
                text);
    engine::AccessEvent event = trial.program.access(SampleProgram::kHelper, 0, offset);
    event.size = size;
    trial.step(event);
    return trial.judge.hits().at(0).message;
}

} // namespace

TEST_CASE("operators bind as in Python") {
    CHECK(shown("{1 + 2 * 3} {10 - 3 - 2} {1 << 2 + 1} {1 | 6 & 3} {-2 * -3} {~0}") == "7 5 8 3 6 -1");
    CHECK(shown("{12 & 3 == 0} {not 1 > 2 and true} {true or false and false} {2 <= 2} {2 >= 3}") ==
          "true true true true false");
}

TEST_CASE("arithmetic never crashes") {
    CHECK(shown("{1 / 0} {1 % 0} {1 << 64} {-8 >> 99} {1 << -1}") == "0 0 0 -1 0");
    CHECK(shown("{0x8000000000000000 / -1} {0x8000000000000000 % -1} {0x7fffffffffffffff + 1}") ==
          "-9223372036854775808 0 -9223372036854775808");
}

TEST_CASE("lists, macros, globs and functions") {
    CHECK(shown("{object.name in tables} {access.size not in sizes} {wide} {function matches 'h*'}") ==
          "true false true true");
    CHECK(shown("{within('scale')} {within(['x', 'ma*'])} {within('memcpy')} {holding()}") == "true true false false");
    CHECK(shown("{file}:{line} {access.address:hex} {{{if(wide, 'a' + dpu, '}')}}} {counted(1, 'byte')}") ==
          "lib/scale.c:3 0xec {a0000-00} 1 byte");
}

TEST_CASE("objects are put into words") {
    CHECK(shown("{object.path}, {object.position}; {object.element}; {object.layout}") ==
          "`factors[5]`, one element past the end; element 5; 5 elements of 4 bytes, in WRAM at 0xd8");
    CHECK(shown("{object.index} {object.position}", -8) == "-2 2 elements before the start");
    CHECK(shown("{object.element}, {object.position}", 16, 16) == "elements 4 to 7, running 12 bytes past the end");
    CHECK(shown("({object.position})", 16) == "()");
}

TEST_CASE("any sequence of tokens is either an expression or a mistake inside its line") {
    const std::vector<std::string> tokens = {"(", ")",  "[",   "]",       ",",      "1",    "'a'",  "\"", "+",
                                             "-", "==", "<",   "in",      "not",    "and",  "if",   "é",  "line",
                                             "!", "0x", "dpu", "matches", "within", "true", "site", "{",  "bytes"};
    std::mt19937 random(1);
    for (int round = 0; round < 300; ++round) {
        std::string text;
        for (auto n = 1 + random() % 7; n > 0; --n)
            text += tokens[random() % tokens.size()] + " ";
        CAPTURE(text);
        const auto result = loadTexts("rules:\n  r:\n    event: call\n    message: m\n    when: |\n      " + text);
        CHECK(result.mistakes.empty() == (result.config->findRule("r") != nullptr));
        for (const rules::Mistake& mistake : result.mistakes) {
            CHECK(mistake.line == 6);
            CHECK(mistake.column < mistake.endColumn);
            CHECK(mistake.endColumn <= mistake.lineText.size() + 2);
        }
    }
}
