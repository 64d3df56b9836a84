#include "adapters/source/placing/fingerprint.h"

#include <doctest/doctest.h>

namespace dpucheck {
namespace {

/// Of a finding on the last `blamed` in `text`.
std::string fingerprint(const std::string& text, const std::string& blamed = "a[i]", const char* rule = "rule",
                        const char* file = "main.c") {
    const std::size_t begin = text.rfind(blamed);
    REQUIRE(begin != std::string::npos);
    return adapters::fingerprintOf({.rule = rule, .location = {file, 1}}, adapters::SourceFile(text),
                                   {begin, begin + blamed.size()});
}

constexpr const char* kPlain = "void f(int i) { sum += a[i]; }";

} // namespace

TEST_CASE("a fingerprint survives moves, layout and comments") {
    const std::string plain = fingerprint(kPlain);
    CHECK(fingerprint("void g(int i) { sum += a[i]; }\n\nvoid f(int i) {\n  i++;\n  sum += a[i];\n}") == plain);
    CHECK(fingerprint("void f(int i)\r\n{\r\n\tsum+= /* why */\r\n a [ i ] ;\r\n}", "a [ i ]") == plain);
    CHECK(fingerprint("void f(int i) { if (i) { sum += a[i]; } }") == plain);
    CHECK(fingerprint(kPlain, "sum += a[i];") == plain);
}

TEST_CASE("a fingerprint of a header ignores the body") {
    CHECK(fingerprint("void f() { if (a[i]) x(); }") == fingerprint("void f() { if (a[i]) { y(); } else z(); }"));
    CHECK(fingerprint("void top() { x(); }", "top") == fingerprint("void top() { y(); }", "top"));
}

TEST_CASE("a fingerprint tells new findings from old") {
    const std::string plain = fingerprint(kPlain);
    CHECK(fingerprint("void f(int i) { sum += a[i]; sum += a[i]; }") != plain);
    CHECK(fingerprint("void g(int i) { sum += a[i]; }") != plain);
    CHECK(fingerprint("void f(int i) { sum += b[i]; }", "b[i]") != plain);
    CHECK(fingerprint(kPlain, "a[i]", "other") != plain);
    CHECK(fingerprint(kPlain, "a[i]", "rule", "other.c") != plain);
}

} // namespace dpucheck
