// Each idiom is spelt in several ways, which must all get one answer.

#include "adapters/source/evidence/control.h"
#include "adapters/source/evidence/paths.h"
#include "adapters/source/syntax/expression.h"
#include "base/text.h"

#include <doctest/doctest.h>

using namespace dpucheck;

namespace {

/// A function with `body`, in which `@` stands before the first token of an access.
class Snippet {
public:
    explicit Snippet(const std::string& body)
        : text_("#define AT(r, c) grid[r][c]\n#define CELL(m, r, c) ((m)[(r)][(c)])\n#define ONE 1\n"
                "#define ONCE(x) (*(volatile int *)&(x))\nvoid f(void) { int i; " +
                body + " }\n"),
          at_(text_.find('@')), file_(text_.replace(at_, 1, " ")) {
        using Kind = engine::Type::Kind;
        const auto add = [&](engine::Type type) { return &program_.types.emplace_back(std::move(type)); };
        const engine::Type* number = add({.kind = Kind::Signed, .size = 4});
        const engine::Type* row = add({.kind = Kind::Array, .size = 16, .element = number});
        const engine::Type* record =
            add({.kind = Kind::Struct,
                 .size = 40,
                 .members = {{"head", 0, row}, {"id", 16, number}, {"items", 20, row}, {"count", 36, number}}});
        program_.globals = {{{"grid", add({.kind = Kind::Array, .size = 48, .element = row})}},
                            {{"record", record}},
                            {{"plain", number}},
                            {{"flag", add({.kind = Kind::Signed, .size = 4, .isVolatile = true})}}};
        engine::Function& function = program_.functions.emplace_back();
        for (const auto& [name, type] :
             {std::pair("i", number), {"p", add({.kind = Kind::Pointer, .size = 4, .target = number})}}) {
            engine::Local& local = function.locals.emplace_back();
            static_cast<engine::Variable&>(local) = {name, type, 4, {.line = 5}};
            local.scope = {{0, 1}};
        }
        program_.code.emplace_back().function = &function;
        program_.stacks[0].size = 8;
    }

    /// As C would have it, with `?` for a subscript that is not known, and `*` for a pointer's target.
    std::string path() const {
        const std::optional<engine::AccessPath> found = adapters::pathOf(names(), access(), 0);
        return found ? spelt(*found) : "unknown";
    }
    engine::Volatility volatility() const { return adapters::volatilityOf(names(), access(), 0); }

private:
    static std::string spelt(const engine::AccessPath& path) {
        std::string text = path.root ? path.root.variable->name : "*";
        for (const engine::AccessPath::Step& step : path.steps)
            text += step.member            ? "." + step.member->name
                    : !step.subscript      ? "[?]"
                    : step.subscript->term ? base::concat('[', spelt(*step.subscript->term), ']')
                                           : base::concat('[', step.subscript->constant[0], ']');
        return text;
    }
    const adapters::Node& access() const {
        return *adapters::expressionAt(*file_.tokenAt(at_ + 1), adapters::Focus::Read);
    }
    adapters::FunctionNames names() const { return {file_, *adapters::functionOf(access()), program_}; }

    std::string text_;
    std::size_t at_;
    adapters::SourceFile file_;
    engine::Program program_;
};

void checkPaths(std::string_view expected, std::initializer_list<std::string> bodies) {
    for (const std::string& body : bodies)
        CHECK_MESSAGE(Snippet(body).path() == std::string(expected), body);
}

void checkVolatility(engine::Volatility expected, std::initializer_list<std::string> bodies) {
    for (const std::string& body : bodies)
        CHECK_MESSAGE(Snippet(body).volatility() == expected, body);
}

} // namespace

TEST_CASE("evidence: an element of a row") {
    checkPaths("grid[1][i]",
               {"use(@grid[1][i]);", "use(@grid[ONE][(i)]);", "use(@*(grid[1] + i));", "use(@*(*(grid + 1) + i));",
                "use(@AT(1, i));", "@CELL(grid, ONE, i) += 1;", "const int r = 1; use(@grid[r][i]);"});
    checkPaths("grid[record.id][record.items[i]]",
               {"@grid[record.id][record.items[i]]++;", "use(@*(grid[record.id] + record.items[i]));",
                "use(@AT(record.id, record.items[i]));"});
}

TEST_CASE("evidence: a subscript that its own statement changes is not known") {
    checkPaths("grid[1][?]",
               {"use(@grid[1][i++]);", "i = @grid[1][i];", "use(@AT(1, i++));", "use(@grid[1][next()]);"});
}

TEST_CASE("evidence: an element of a member") {
    checkPaths("record.items[i]",
               {"use(@record.items[i]);", "use(@*(record.items + i));", "int *p = record.items; use(@p[i]);",
                "int *const p = (record.items); use(@*(p + i));"});
}

TEST_CASE("evidence: what may be a flat walk has no row or member") {
    checkPaths("*[i]", {"int *p = grid[1]; use(@p[i]);", "int *p = record.head; use(@p[i]);",
                        "int *p = record.items; p++; use(@p[i]);", "int *p = (int *)&record; use(@p[i]);"});
    checkPaths("unknown", {"use(@*(grid[0] + i));", "use(@*(*grid + i));", "use(@*(&grid[0][0] + i));"});
}

TEST_CASE("evidence: a macro with two accesses to one variable says nothing of either") {
    checkPaths("unknown", {"use(@AT(1, grid[2][0]));", "use(@AT(1, AT(2, 0)));"});
}

TEST_CASE("evidence: volatility does not depend on the loop") {
    using enum engine::Volatility;
    checkVolatility(Declared,
                    {"while (!@flag);", "for (i = 0;; i++) if (@flag) break;", "again: if (!@flag) goto again;",
                     "do i = @ONCE(plain); while (!i);", "while (!@*(volatile int *)&plain);"});
    checkVolatility(Fenced, {"while (!@plain) FENCE();",
                             "for (;; i++) { if (@plain) break; asm volatile(\"\" ::: \"memory\"); }",
                             "do FENCE(); while (!@plain);"});
    checkVolatility(Unknown, {"while (!@READ_ONCE(plain));", "for (i = 0;; i++) if (@READ_ONCE(plain)) break;"});
    checkVolatility(None, {"while (!@plain);", "FENCE(); while (!@plain) i++;", "for (;;) if (@plain) break;"});
}
