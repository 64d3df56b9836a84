#include "adapters/source/evidence/mentions.h"
#include "adapters/source/placing/values.h"

#include <doctest/doctest.h>

using namespace dpucheck;

namespace {

using Identifiers = std::vector<std::string>;

/// A file whose `@` marks the position that the debug information gives.
struct Marked {
    explicit Marked(std::string text)
        : offset(text.find('@')), file(text.erase(offset, 1)), position(file.positionOf(offset)) {}

    const adapters::Node* expression(adapters::Focus focus) const {
        const adapters::Node* token = file.tokenAt(position);
        return token ? adapters::expressionAt(*token, focus) : nullptr;
    }

    std::size_t offset;
    adapters::SourceFile file;
    adapters::SourceFile::Position position;
};

std::string inFunction(const std::string& body) {
    return "int f(int n) {\n" + body + "\n}\n";
}

std::string widenedIn(const std::string& text, adapters::Focus focus) {
    const Marked marked(text);
    const adapters::Node* expression = marked.expression(focus);
    return expression ? std::string(marked.file.text(expression->extent)) : "none";
}

std::string widened(const std::string& body, adapters::Focus focus) {
    return widenedIn(inFunction(body), focus);
}

engine::Mentions mentioned(const std::string& body, adapters::Focus focus = adapters::Focus::Read) {
    const Marked marked(inFunction(body));
    return *adapters::MentionReader().at(marked.file, marked.position, focus);
}

Identifiers valued(const std::string& body, bool exact, std::optional<std::int64_t> index = {}) {
    const Marked marked(inFunction(body));
    rules::Hit hit;
    hit.variables = {{"i", "5", 5, exact}, {"n", "2", 2, exact}, {"other", "1", 1, exact}};
    hit.subject.index = index;
    Identifiers names;
    for (const rules::Finding::Value& value :
         adapters::valuesIn(marked.file, *marked.expression(adapters::Focus::Read), hit))
        names.push_back(value.name);
    return names;
}

} // namespace

TEST_CASE("a load or store widens to its access") {
    CHECK(widened("p *= @factors[i];", adapters::Focus::Read) == "factors[i]");
    CHECK(widened("x = a[@b[i]];", adapters::Focus::Read) == "b[i]");
    CHECK(widened("x = @s->rows[i][j] + 1;", adapters::Focus::Read) == "s->rows[i][j]");
    CHECK(widened("x = a[i].@y;", adapters::Focus::Read) == "a[i].y");
    CHECK(widened("x = @*(p + 1);", adapters::Focus::Read) == "*(p + 1)");
    CHECK(widened("x = @((__mram_ptr int*)p)[2];", adapters::Focus::Read) == "((__mram_ptr int*)p)[2]");
    CHECK(widened("a[i] @= b[j];", adapters::Focus::Write) == "a[i]");
    CHECK(widened("a[i] = @b[j];", adapters::Focus::Write) == "a[i]");
    CHECK(widened("a[i] @+= 2;", adapters::Focus::Read) == "a[i]");
    CHECK(widened("s[i].flag @= on;", adapters::Focus::Read) == "s[i].flag");
    CHECK(widened("bins[i]@++;", adapters::Focus::Read) == "bins[i]");
    CHECK(widened("bins[i]@++;", adapters::Focus::Write) == "bins[i]");
    CHECK(widened("int @x = 3;", adapters::Focus::Write) == "x");
    CHECK(widened("x = owner(l, struct job, link)->@cost;", adapters::Focus::Read) ==
          "owner(l, struct job, link)->cost");
    CHECK(widened("x = @AT(a, i) + 1;", adapters::Focus::Read) == "AT(a, i)");
}

TEST_CASE("a call or a use widens to the whole of it") {
    CHECK(widened("@mram_read(a,\n b, 8);", adapters::Focus::Call) == "mram_read(a,\n b, 8)");
    CHECK(widened("x = 1 + a @/ b;", adapters::Focus::Call) == "a / b");
    CHECK(widened("x @/= b;", adapters::Focus::Call) == "x /= b");
    CHECK(widened("if (@a[i] > b) x = 1;", adapters::Focus::Use) == "a[i] > b");
    CHECK(widened("if (c && a @> b) x = 1;", adapters::Focus::Use) == "a > b");
    CHECK(widened("@for (int i = 0; i < n; i++) x = 1;", adapters::Focus::Use) == "i < n");
    CHECK(widened("@return 1;", adapters::Focus::Any) == "none");
    CHECK(widened("x = @a[1 + ];", adapters::Focus::Read) == "none");
}

TEST_CASE("files parse as people save them") {
    CHECK(widenedIn("\xef\xbb\xbf__host int a[2]; // caf\xe9\r\nint f() {\r\n\treturn @a[2];\r\n}\r\n",
                    adapters::Focus::Read) == "a[2]");
    CHECK(widened("puts(\"/* \\\" \xff\"); x = @a[2];", adapters::Focus::Read) == "a[2]");
    CHECK(widened("#if A\nif (n) {}\n#pragma unroll\n#endif\nelse x = @a[2];", adapters::Focus::Read) == "a[2]");
    const adapters::SourceFile file("\t x = 1; /* a */ // b\r\n");
    CHECK(file.text(file.codeOfLine(1)) == "x = 1;");
    CHECK(file.comments().size() == 2);
    CHECK(adapters::SourceFile("").tokenAt({1, 1}) == nullptr);
}

TEST_CASE("mentions name the root, the statement and the function") {
    const engine::Mentions plain = mentioned("for (k = 0; k < n; k++) x = @a[i].y[j] + b[0];");
    CHECK(plain.access == Identifiers{"a"});
    CHECK(plain.statement == Identifiers{"a", "b", "i", "j", "x"});
    CHECK(*plain.function == Identifiers{"a", "b", "f", "i", "j", "k", "n", "x"});
    CHECK(mentioned("if (@a[0]) { b = 1; } else c = 2;").statement == Identifiers{"a"});
    CHECK(mentioned("for (int k = @a[0]; k < n; k++) b = 1;").statement == Identifiers{"a", "k", "n"});
    CHECK(mentioned("x = @*(a + i);").access == Identifiers{"a", "i"});
    CHECK(mentioned("@copy(a, b, sizeof(c));", adapters::Focus::Call).access == Identifiers{"a", "b", "copy"});
    CHECK(mentioned("a[i] = @b[j];", adapters::Focus::Call).access == Identifiers{"a", "b"});
    CHECK(mentioned("#define T t\n#define AT(k) \\\n T[k] // u\nx = @AT(i);").access ==
          Identifiers{"AT", "T", "i", "t"});
    CHECK(mentioned("x = a[0] +@ b[0];").access.empty());
}

TEST_CASE("values are given only when they are sure") {
    CHECK(valued("x = @a[i + n]; i++;", true) == Identifiers{"i", "n"});
    CHECK(valued("x = @a[i++ + n];", true) == Identifiers{"n"});
    CHECK(valued("x = @a[i + n]; i++;", false) == Identifiers{"n"});
    CHECK(valued("g(&n); x = @a[n];", false).empty());
    CHECK(valued("x = @a[i]; i++;", false, 5) == Identifiers{"i"});
    CHECK(valued("x = @a[i]; i++;", false, 4).empty());
}
