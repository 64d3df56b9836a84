#include "adapters/report/json_report.h"
#include "adapters/trace/trace_file.h"
#include "check/check.h"

#include <algorithm>
#include <doctest/doctest.h>

using namespace dpucheck;

namespace {

constexpr const char* kProject = TEST_DATA "/ring";
constexpr const char* kTrace = TEST_DATA "/ring/trace-0000-00.xz";

check::Checker ringChecker() {
    return check::Checker(rules::loadConfig(std::nullopt, kProject).config,
                          {.project = std::make_shared<adapters::ProjectFiles>(kProject)});
}

std::vector<std::byte> ringBytes() {
    std::vector<std::byte> all;
    adapters::readTraceFile(kTrace, [&](std::span<const std::byte> bytes, std::uint64_t) {
        all.insert(all.end(), bytes.begin(), bytes.end());
        return true;
    });
    return all;
}

} // namespace

TEST_CASE("a trace may be cut anywhere") {
    check::Checker checker = ringChecker();
    const rules::Report whole = checker.check({.files = {kTrace}});
    REQUIRE(whole.complete());
    REQUIRE(whole.findings.size() == 1);
    const std::vector<std::byte> bytes = ringBytes();
    for (const std::size_t size : {1, 10, 11, 12, 4096}) {
        const auto check = checker.start(kTrace);
        for (std::size_t at = 0; at < bytes.size(); at += size)
            check->feed(std::span(bytes).subspan(at, std::min(size, bytes.size() - at)));
        CHECK(adapters::jsonReport(check->report()) == adapters::jsonReport(whole));
    }
}

TEST_CASE("a growing trace is unfinished until its run ends") {
    check::Checker checker = ringChecker();
    const std::vector<std::byte> bytes = ringBytes();
    const auto check = checker.start(kTrace);
    check->feed(std::span(bytes).first(bytes.size() / 2));
    CHECK(check->report().problems.at(0).kind == rules::Problem::Kind::Unfinished);
    check->feed(std::span(bytes).subspan(bytes.size() / 2));
    CHECK(check->report().complete());
    CHECK(std::ranges::count(checker.executables(), std::filesystem::path(kProject) / "program.elf") == 1);
}

TEST_CASE("a stopped check is incomplete") {
    std::stop_source stop;
    stop.request_stop();
    CHECK_FALSE(ringChecker().check({.files = {kTrace}}, stop.get_token()).complete());
}

TEST_CASE("traces are known by their names") {
    for (const char* name : {"trace-0000-00", "a/trace-001a-07.xz", "trace-0000-00.zst"})
        CHECK(check::isTraceName(name));
    for (const char* name : {"trace-format.md", "trace-0000-00.txt", "trace-0000-000", "my-trace-0000-00"})
        CHECK_FALSE(check::isTraceName(name));
}
