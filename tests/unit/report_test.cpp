#include "adapters/report/json_report.h"
#include "adapters/report/phrases.h"
#include "adapters/report/text/excerpt.h"
#include "adapters/report/text/text_report.h"

#include <algorithm>
#include <doctest/doctest.h>

using namespace dpucheck;

namespace {

rules::Finding findingOn(const std::string& dpu, std::uint32_t line = 11) {
    return {.rule = "out-of-bounds",
            .message = "read on " + dpu,
            .location = {"main.c", line, 20, line, 30},
            .count = 1,
            .tasklets = {0},
            .dpus = {dpu},
            .first = {dpu, 0, 1, 957}};
}

rules::Report sumOf(const std::vector<rules::Finding>& findings) {
    rules::Report sum;
    for (const rules::Finding& finding : findings)
        sum.absorb({.findings = {finding}, .traces = 1, .instructions = 101});
    return sum;
}

std::string underlined(const std::string& line, std::uint32_t column, std::uint32_t end) {
    return adapters::excerpt(adapters::SourceFile(line), {{{"", 1, column, 1, end}, "here", '^'}},
                             {adapters::Palette(false)});
}

} // namespace

TEST_CASE("reports add up to the same in any order") {
    std::vector findings{findingOn("a"), findingOn("b"), findingOn("c"), findingOn("d", 2)};
    findings[0].severity = rules::Severity::Warning;
    const rules::Report sum = sumOf(findings);
    REQUIRE(sum.findings.size() == 2);
    CHECK(sum.findings[1].message == "read on a");
    CHECK(sum.findings[1].severity == rules::Severity::Error);
    CHECK(sum.findings[1].count == 3);
    while (std::ranges::next_permutation(findings, {}, &rules::Finding::message).found)
        CHECK(adapters::jsonReport(sumOf(findings)) == adapters::jsonReport(sum));
    findings[0].kept = 1;
    findings[1].kept = 2;
    CHECK(sumOf(findings).findings[1].message == "read on b");
}

TEST_CASE("findings without a line merge only at one address") {
    const auto at = [](std::uint32_t address) { return rules::Finding{.rule = "r", .stack = {{"f", {}, address}}}; };
    CHECK(sumOf({at(8), at(16), at(8)}).findings.size() == 2);
}

TEST_CASE("the text report quotes the source and marks it") {
    rules::Finding finding = findingOn("0000-00");
    finding.label = "element 5";
    finding.related = {{"5 elements", {"main.c", 5, 5, 5, 12}, true}};
    finding.values = {{"i", "5"}};
    finding.stack = {{"scale", {"main.c", 11}}, {"main", {"main.c", 16}}};
    finding.help = "Stop at 4.";
    CHECK(adapters::textReport(sumOf({finding}), {TEST_DATA "/../../examples/factors"}) ==
          R"(error[out-of-bounds]: read on 0000-00
  --> main.c:11:20
   |
 5 | int factors[5] = {2, 3, 5, 7, 11};
   |     ------- 5 elements
11 |         product *= factors[i];
   |                    ^^^^^^^^^^ element 5
   = where i = 5
   = in scale (main.c:11), called from main (main.c:16)
   = once, by tasklet 0 on DPU 0000-00
   = first in launch 1, at record 957
   = help: Stop at 4.

1 error in 1 trace, 101 instructions
)");
}

TEST_CASE("underlines follow tabs, wide characters and clipping") {
    CHECK(underlined("\t/*日本*/a[1];", 12, 16) == "  |\n1 |     /*日本*/a[1];\n  |             ^^^^ here\n");
    const std::string clipped = underlined(std::string(900, 'x') + "a[1]" + std::string(900, 'y'), 901, 905);
    CHECK(clipped.size() < 250);
    CHECK(clipped.find("a[1]") - clipped.find("1 |") == clipped.find('^') - clipped.rfind("  |"));
}

TEST_CASE("the user's bytes stay text") {
    CHECK(adapters::printable("a\x1b[2J\xff\xc2\x9b é") == "a\uFFFD[2J\uFFFD\uFFFD é");
    const rules::Report report{.problems = {{rules::Problem::Kind::Unchecked, "\xff\x1b", "damaged"}}};
    CHECK(adapters::jsonReport(report).find(R"("\ufffd\u001b")") != std::string::npos);
    CHECK(adapters::textReport(report, {})
              .ends_with("the check is incomplete: no findings in 0 traces, 0 instructions\n"));
}

TEST_CASE("repeats and recursion are folded") {
    rules::Finding finding = findingOn("0");
    finding.count = 96;
    finding.tasklets = {0, 1, 2, 3, 7};
    finding.dpus = {"0", "1", "2", "3", "4"};
    CHECK(adapters::countPhrase(finding) == "96 times, by tasklets 0-3, 7 on 5 DPUs");
    finding.stack.assign(30, {"walk", {"a.c", 4}});
    finding.stack.push_back({"main", {}, 0x80000010});
    CHECK(adapters::stackPhrase(finding) == "in walk (a.c:4) 30 deep, called from main (0x80000010)");
}
