// Seeded properties of the expression parser.

#include "base/text.h"
#include "judge_fixture.h"

#include <algorithm>
#include <random>

using namespace dpucheck;
using namespace dpucheck::test;

namespace {

__extension__ using Wide = __int128;

/// How tightly an expression binds.
enum class Level : std::uint8_t { Or, And, Not, Comparison, BitOr, BitXor, BitAnd, Shift, Sum, Product, Prefix, Atom };

/// An expression with no more brackets than it needs, and the value that the manual gives it.
struct Sample {
    std::string text;
    Level level = Level::Atom;
    std::int64_t value = 0;

    std::string at(Level least) const { return level < least ? base::concat('(', text, ')') : text; }
    std::string above(Level other) const { return level <= other ? base::concat('(', text, ')') : text; }
};

/// `apply` is exact; its result is then cut to 64 bits.
struct Infix {
    std::string_view symbol;
    Level level;
    Wide (*apply)(Wide, Wide);
};

constexpr std::array<Infix, 10> kArithmetic = {{
    {"|", Level::BitOr, [](Wide a, Wide b) { return a | b; }},
    {"^", Level::BitXor, [](Wide a, Wide b) { return a ^ b; }},
    {"&", Level::BitAnd, [](Wide a, Wide b) { return a & b; }},
    {"<<", Level::Shift, [](Wide a, Wide b) { return b < 0 || b > 63 ? 0 : a * (Wide{1} << b); }},
    {">>", Level::Shift, [](Wide a, Wide b) { return a >> (b < 0 || b > 64 ? 64 : b); }},
    {"+", Level::Sum, [](Wide a, Wide b) { return a + b; }},
    {"-", Level::Sum, [](Wide a, Wide b) { return a - b; }},
    {"*", Level::Product, [](Wide a, Wide b) { return a * b; }},
    {"/", Level::Product, [](Wide a, Wide b) { return b == 0 ? 0 : a / b; }},
    {"%", Level::Product, [](Wide a, Wide b) { return b == 0 ? 0 : a % b; }},
}};

Sample joined(const Sample& left, std::string_view symbol, const Sample& right, Level level, Wide value) {
    return {base::concat(left.at(level), ' ', symbol, ' ', right.above(level)), level,
            static_cast<std::int64_t>(value)};
}

Sample chosen(const Sample& condition, const Sample& a, const Sample& b) {
    return {base::concat("if(", condition.text, ", ", a.text, ", ", b.text, ')'), Level::Atom,
            condition.value != 0 ? a.value : b.value};
}

class Samples {
public:
    Sample number(int depth) {
        if (depth == 0)
            return leaf();
        const Sample a = number(below(depth));
        const Sample b = number(depth - 1);
        switch (below(12)) {
        case 0: return {"-" + b.at(Level::Prefix), Level::Prefix, static_cast<std::int64_t>(-Wide{b.value})};
        case 1: return {"~" + b.at(Level::Prefix), Level::Prefix, ~b.value};
        case 2: return chosen(condition(depth - 1), a, b);
        default: break;
        }
        const Infix& infix = kArithmetic[below(kArithmetic.size())];
        const auto [left, right] = below(2) == 0 ? std::pair(a, b) : std::pair(b, a);
        return joined(left, infix.symbol, right, infix.level, infix.apply(left.value, right.value));
    }

    Sample condition(int depth) {
        if (depth == 0 || below(4) == 0)
            return comparison(depth);
        const Sample a = condition(depth - 1);
        const Sample b = condition(depth - 1);
        switch (below(4)) {
        case 0: return {"not " + a.at(Level::Not), Level::Not, 1 - a.value};
        case 1: return joined(a, "and", b, Level::And, a.value & b.value);
        case 2: return joined(a, "or", b, Level::Or, a.value | b.value);
        default: return chosen(comparison(0), a, b);
        }
    }

private:
    int below(std::size_t count) { return static_cast<int>(random_() % count); }

    Sample leaf() {
        static const std::vector<std::pair<std::string, std::int64_t>> leaves = {{"0", 0},
                                                                                 {"1", 1},
                                                                                 {"2", 2},
                                                                                 {"7", 7},
                                                                                 {"63", 63},
                                                                                 {"0x40", 64},
                                                                                 {"0xffffffffffffffff", -1},
                                                                                 {"9223372036854775807", INT64_MAX},
                                                                                 {"0x8000000000000000", INT64_MIN},
                                                                                 {"access.size", 4},
                                                                                 {"object.offset", 8},
                                                                                 {"line", 3}};
        const auto& [text, value] = leaves[below(leaves.size())];
        return {text, Level::Atom, value};
    }

    Sample comparison(int depth) {
        const Sample a = number(depth);
        const Sample b = number(depth);
        const Sample c = leaf();
        const bool listed = a.value == b.value || a.value == c.value;
        const std::array<std::pair<std::string_view, bool>, 8> outcomes = {{{"==", a.value == b.value},
                                                                            {"!=", a.value != b.value},
                                                                            {"<", a.value < b.value},
                                                                            {"<=", a.value <= b.value},
                                                                            {">", a.value > b.value},
                                                                            {">=", a.value >= b.value},
                                                                            {"in", listed},
                                                                            {"not in", !listed}}};
        const auto& [symbol, holds] = outcomes[below(outcomes.size())];
        const Sample list{base::concat('[', b.text, ", ", c.text, ']')};
        return joined(a, symbol, symbol.ends_with("in") ? list : b, Level::Comparison, holds ? 1 : 0);
    }

    std::mt19937 random_{1};
};

std::string outcomeOf(const std::string& when, const std::string& message) {
    Trial trial(base::concat("rules:\n  r:\n    event: access\n    when: |\n      ", when, "\n    message: |\n      ",
                             message));
    trial.step(trial.program.access(SampleProgram::kHelper, 0, 8));
    return trial.outcome();
}

} // namespace

TEST_CASE("random trees, printed and parsed back, evaluate like a reference") {
    Samples samples;
    for (int round = 0; round < 1000; ++round) {
        const Sample condition = samples.condition(round % 4);
        const Sample number = samples.number(1 + round % 5);
        CAPTURE(condition.text);
        CAPTURE(number.text);
        const std::string when = condition.value != 0 ? condition.text : "not " + condition.at(Level::Not);
        CHECK(outcomeOf(when, base::concat('{', number.text, "} {", condition.text, '}')) ==
              base::concat(number.value, condition.value != 0 ? " true x1" : " false x1"));
    }
}

TEST_CASE("a config with random bytes in it is loaded whole or refused whole") {
    const std::string sound = "lists: {names: &n [a, b]}\nmacros: {big: dma.size * 2 >= 0x40}\nrules:\n  r:\n"
                              "    event: dma\n    when: big and (object.name in names or within('f*'))\n"
                              "    message: \"{dma.size:hex} {if(big, 'a', function)}\"\nfail-on: hint\n";
    std::mt19937 random(1);
    int loaded = 0;
    for (int round = 0; round < 2000; ++round) {
        std::string text = sound;
        for (auto edits = 1 + random() % (round % 2 == 0 ? 2 : 40); edits > 0; --edits) {
            const auto byte = static_cast<char>(random() % 2 == 0 ? random() : sound[random() % sound.size()]);
            const std::size_t at = random() % text.size();
            text.replace(at, random() % 2, 1, byte);
        }
        CAPTURE(text);
        const rules::ConfigResult result = loadTexts(text);
        loaded += result.mistakes.empty() ? 1 : 0;
        for (const rules::Mistake& mistake : result.mistakes) {
            CHECK(result.config->findRule("r") == nullptr);
            CHECK(mistake.line <= std::ranges::count(text, '\n') + std::ranges::count(text, '\r') + 1);
            CHECK_FALSE(mistake.message.empty());
        }
    }
    CHECK(loaded > 0);
    CHECK(loaded < 1000);
}
