#include "cli/test_rules.h"

#include "adapters/project_files.h"
#include "adapters/report/terminal.h"
#include "check/check.h"
#include "check/trace_names.h"
#include "cli/authoring.h"
#include "cli/console.h"
#include "cli/test_cases.h"
#include "engine/text.h"

#include <algorithm>

namespace dpucheck {
namespace {

namespace fs = std::filesystem;

/// Labels of which any one is enough.
using Expectation = std::vector<const Label*>;

std::vector<Expectation> expectationsOf(const std::vector<Label>& labels) {
    std::vector<Expectation> expectations;
    std::map<std::string_view, Expectation> alternatives;
    for (const Label& label : labels) {
        if (label.kind == Label::Kind::Expect)
            expectations.push_back({&label});
        else if (label.kind == Label::Kind::ExpectOneOf)
            alternatives[label.rule].push_back(&label);
    }
    for (const auto& [rule, group] : alternatives)
        expectations.push_back(group);
    return expectations;
}

bool marks(const Label& label, const Finding& finding, const Config& config) {
    std::error_code error;
    return label.rule == finding.rule && label.line == finding.location.line &&
           fs::equivalent(label.file, config.folder / finding.location.file, error);
}

/// The remarks of built-in rules need no label, unless the case is about them or they would fail a check.
bool needsLabel(const Finding& finding, const TestCase& testCase) {
    const Config& config = *testCase.loaded.config;
    const Rule* rule = config.findRule(finding.rule);
    return finding.severity >= std::min(Severity::Warning, config.failOn.value_or(Severity::Warning)) ||
           (rule && !rule->builtin) || std::ranges::count(testCase.labels, finding.rule, &Label::rule) != 0;
}

std::vector<Mistake> mistakesOf(const TestCase& testCase) {
    if (!testCase.loaded.mistakes.empty())
        return testCase.loaded.mistakes;
    const Config& config = *testCase.loaded.config;
    std::vector<Mistake> mistakes;
    for (const Label& label : testCase.labels)
        if (!config.findRule(label.rule) && label.rule != kUnusedSuppression)
            mistakes.push_back(
                {label.file, label.line, label.column, static_cast<std::uint32_t>(label.column + label.rule.size()),
                 label.rule.empty() ? "expected the id of a rule" : unknownRule(label.rule, config), label.lineText});
    return mistakes;
}

class RuleTester {
public:
    explicit RuleTester(const Arguments& arguments) : arguments_(arguments), here_(fs::current_path()) {}

    ExitStatus run(const TestSuite& suite) {
        for (const fs::path& source : suite.untested)
            printError(concat(here_.display(source), ": no trace tests its labels; record one in its folder, or name ",
                              "the project's `traces` in ", kConfigFileName));
        for (const auto& [folder, testCase] : suite.cases)
            test(testCase);
        std::string summary = concat(found_, " of ", counted(found_ + missed_, "expected finding"), " reported, ",
                                     unexpected_, " unexpected, in ", counted(runs_, "folder"), " of traces");
        if (unchecked_ != 0)
            summary += concat("; ", unchecked_, " more could not be checked");
        if (!suite.untested.empty())
            summary += concat("; no trace for ", counted(std::ssize(suite.untested), "labelled file"));
        printOutput(summary + '\n');
        if (unchecked_ != 0 || !suite.untested.empty())
            return kUnchecked;
        return missed_ + unexpected_ != 0 ? kFindings : kPassed;
    }

private:
    void test(const TestCase& testCase) {
        if (const std::vector<Mistake> mistakes = mistakesOf(testCase); !mistakes.empty()) {
            for (const Mistake& mistake : mistakes)
                if (printed_.insert(mistake).second)
                    printMistakes({&mistake, 1});
            unchecked_ += std::ssize(testCase.runs);
            return;
        }
        const Config& config = *testCase.loaded.config;
        for (const auto& [folder, traces] : testCase.runs) {
            Report report = Checker(testCase.loaded.config, optionsFor(config)).check(traces);
            for (Problem& problem : report.problems)
                problem.file = here_.display(problem.file.empty() ? folder : config.folder / problem.file);
            printProblems(report.problems);
            ++(report.complete() ? runs_ : unchecked_);
            if (report.complete()) {
                reportMissed(testCase, report, folder);
                reportUnexpected(testCase, report, folder);
            }
        }
    }

    CheckOptions optionsFor(const Config& config) const {
        CheckOptions options{.project = config.folder, .verify = arguments_.verify, .jobs = arguments_.jobs};
        options.programs.assign(arguments_.programs.begin(), arguments_.programs.end());
        for (const auto& [from, to] : arguments_.pathMap)
            options.pathMap.emplace_back(from, fs::absolute(to).lexically_normal());
        return options;
    }

    void reportMissed(const TestCase& testCase, const Report& report, const fs::path& run) {
        const Config& config = *testCase.loaded.config;
        for (const Expectation& labels : expectationsOf(testCase.labels)) {
            const auto isIn = [&](const std::vector<Finding>& findings) {
                return std::ranges::any_of(findings, [&](const Finding& finding) {
                    return std::ranges::any_of(labels, [&](const Label* at) { return marks(*at, finding, config); });
                });
            };
            if (isIn(report.findings)) {
                ++found_;
                continue;
            }
            ++missed_;
            const Label& first = *labels.front();
            std::string detail;
            for (const Label* other : std::span(labels).subspan(1))
                detail += concat(detail.empty() ? " here and at " : ", ", placeOf(other->file, other->line));
            if (isIn(report.silenced))
                detail += ": it is silenced";
            else if (isIn(report.belowMinCount))
                detail += ": it has fewer hits than its `min-count`";
            else if (const Rule* rule = config.findRule(first.rule); rule && !rule->enabled)
                detail += ": the rule is off";
            print(placeOf(first.file, first.line), concat("missed ", first.rule, detail), run);
        }
    }

    void reportUnexpected(const TestCase& testCase, const Report& report, const fs::path& run) {
        const Config& config = *testCase.loaded.config;
        for (const Finding& finding : report.findings) {
            const auto permits = [&](const Label& label) {
                return label.kind == Label::Kind::AllowAnywhere ? label.rule == finding.rule
                                                                : marks(label, finding, config);
            };
            if (!needsLabel(finding, testCase) || std::ranges::any_of(testCase.labels, permits))
                continue;
            ++unexpected_;
            const Location& at = finding.location;
            print(at.file.empty() ? "(no source)" : placeOf(config.folder / at.file, at.line),
                  concat("unexpected ", finding.rule, ": ", finding.message), run);
        }
    }

    std::string placeOf(const fs::path& file, std::uint32_t line) const {
        return concat(here_.display(file), ':', line);
    }

    void print(const std::string& place, const std::string& what, const fs::path& run) const {
        printOutput(printable(concat(place, ": ", what, " [", here_.display(run), ']')) + '\n');
    }

    const Arguments& arguments_;
    ProjectFiles here_;
    std::set<Mistake> printed_; ///< Cases may share a config.
    std::int64_t found_ = 0;
    std::int64_t missed_ = 0;
    std::int64_t unexpected_ = 0;
    std::int64_t runs_ = 0;
    std::int64_t unchecked_ = 0;
};

} // namespace

ExitStatus runTestRules(const Arguments& arguments) {
    if (std::error_code error; !fs::is_directory(arguments.folder, error))
        throw Error(concat(arguments.folder, ": not a folder; --test-rules takes a project, or a folder of cases"));
    std::optional<fs::path> config;
    if (arguments.config)
        config = fs::absolute(*arguments.config).lexically_normal();
    const TestSuite suite = findTestCases(fs::canonical(arguments.folder), config);
    if (suite.cases.empty())
        throw Error(concat(arguments.folder, ": no trace there; ", kHowToRecord));
    return RuleTester(arguments).run(suite);
}

} // namespace dpucheck
