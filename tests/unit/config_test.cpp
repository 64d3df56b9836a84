#include "base/glob.h"
#include "base/text.h"
#include "judge_fixture.h"

using namespace dpucheck;
using namespace dpucheck::test;

namespace {

/// "line:column-end message" for each mistake.
std::string mistakesIn(const std::string& text, const ConfigFiles& files = {}) {
    std::string all;
    for (const rules::Mistake& m : loadTexts(text, files).mistakes)
        all += base::concat(m.line, ':', m.column, '-', m.endColumn, ' ', m.message, '\n');
    return all;
}

bool refuses(const std::string& text, const std::string& reason) {
    return mistakesIn(text).find(reason) != std::string::npos;
}

} // namespace

TEST_CASE("the built-in rules load without a mistake, and are documented") {
    const rules::ConfigResult result = rules::loadConfig(std::nullopt, "/project/");
    CHECK(mistakesIn("") == "");
    CHECK(result.config->folder == "/project");
    for (const rules::Rule& rule : result.config->rules)
        CHECK_MESSAGE(!rule.docs().summary.empty(), rule.id);
}

TEST_CASE("settings are relative to their file, and the including file has the last word") {
    const rules::ConfigResult result = loadTexts(
        "version: 1\ntraces: [traces/]\npath-map: {/ci: .}\nfail-on: never\ninclude: team/a.yaml\nrules: {r: hint}\n"
        "suppress:\n  - {rule: r, function: 'log_*', reason: Fine}\n",
        {{"/project/team/a.yaml", "programs: bin\nfail-on: error\nrules: {r: {event: call, message: m}}"}});
    REQUIRE(result.mistakes.empty());
    const rules::Config& config = *result.config;
    CHECK(config.traces.at(0) == "/project/traces");
    CHECK(config.programs.at(0) == "/project/team/bin");
    CHECK(config.pathMap.at(0).second == "/project");
    CHECK(!config.failOn);
    CHECK(config.files.size() == 2);
    CHECK(config.findRule("r")->severity == rules::Severity::Hint);
    CHECK(config.suppressions.at(0).functions.at(0) == "log_*");
    CHECK(config.suppressions.at(0).origin.line == 8);
}

TEST_CASE("a file as people save it just works") {
    const char* withAnchors = "\xef\xbb\xbfversion: 1\r\nrules:\r\n  a: &base\r\n    event: dma\r\n    message: m\r\n"
                              "  b: {<<: *base, message: n}\r\n";
    for (const char* text : {"", "\xef\xbb\xbf", "# комментарий\r\n", "---\nrules:\nsuppress:\n...\n", withAnchors})
        CHECK(mistakesIn(text) == "");
}

TEST_CASE("all mistakes come at once, each on its own text") {
    CHECK(mistakesIn("\xef\xbb\xbftracse: x\r\n"
                     "rules:\r\n"
                     "  minor:\r\n"
                     "    event: dma\r\n"
                     "    when: >\r\n"
                     "      dma.sise < 64 and\r\n"
                     "      dma.direction in ['read', 'wirte'] and call.depth > line + 'a'\r\n"
                     "    message: \"a \\\"b\\\" {dma.size && 1}\"\r\n"
                     "    severity: eror\r\n"
                     "  mino: off\r\n"
                     "  minor: off\r\n") == "1:1-7 unknown key `tracse`; did you mean `traces`?\n"
                                            "6:7-15 unknown field `dma.sise`; did you mean `dma.size`?\n"
                                            "7:33-40 unknown `dma.direction` value `wirte`; did you mean `write`?\n"
                                            "7:46-56 `call.depth` cannot be used on the event `dma`; it is for `call`\n"
                                            "7:66-69 expected a number, but `'a'` is a string\n"
                                            "8:33-35 write `and` instead of `&&`\n"
                                            "9:15-19 unknown severity `eror`; did you mean `error`?\n"
                                            "10:3-7 unknown rule `mino`; did you mean `minor`?\n"
                                            "11:3-8 duplicate key `minor`; it is already on line 3\n");
}

TEST_CASE("cycles, missing parts and broken YAML are mistakes") {
    CHECK(mistakesIn("macros: {a: b, b: not a}") == "1:23-24 the macro `a` is defined in terms of itself\n");
    CHECK(mistakesIn("include: a.yaml", {{"/project/a.yaml", "include: .dpucheck.yaml"}}) ==
          "1:10-24 `.dpucheck.yaml` ends up including itself; remove one `include`\n");
    CHECK(refuses("include: gone.yaml", "`gone.yaml` cannot be read"));
    CHECK(refuses("suppress: [{files: a.c}]", "`reason` is missing"));
    CHECK(refuses("rules: {r: {event: dma}}", "needs the key `message`"));
    CHECK(refuses("rules: {r: {event: dma, message: '{size}'}}", "did you mean `dma.size`?"));
    CHECK(refuses("rules: &a {b: *a}", "alias is inside"));
    CHECK(refuses("traces: [*.xz]", "in quotes"));
    CHECK(refuses(",", "invalid YAML"));
}

TEST_CASE("limits are refused in words") {
    std::string aliases = "a0: &a0 [x]\n";
    std::string macros = "macros:\n  m0: tasklet > 1\n";
    for (int i = 1; i < 60; ++i) {
        aliases += base::concat('a', i, ": &a", i, " [*a", i - 1, ", *a", i - 1, "]\n");
        macros += base::concat("  m", i, ": m", i - 1, " or m", i - 1, '\n');
    }
    CHECK(refuses(aliases, "aliases expand"));
    CHECK(refuses(macros, "once its macros are written out"));
    CHECK(refuses("a: " + std::string(5000, '['), "nested more than"));
    CHECK(refuses("macros:\n  m: " + std::string(5000, '('), "nested more than"));
    CHECK(refuses(std::string(2000000, '#'), "larger than"));
}

TEST_CASE("globs of paths") {
    CHECK(base::matchesPath("third_party/**", "third_party/a/b.c"));
    CHECK(base::matchesPath("./third_party/", "third_party/a/b.c"));
    CHECK(base::matchesPath("src/**/*.c", "src/a.c"));
    CHECK(base::matchesPath("*.h", "src/a.h"));
    CHECK(!base::matchesPath("src/*.c", "src/a/b.c"));
    CHECK(!base::matchesPath("src/**", "other/src/b.c"));
    const std::filesystem::path here = std::filesystem::path(TEST_DATA).lexically_normal();
    CHECK(base::expandGlob(here / "../**/config_t*.cpp").size() == 1);
}
