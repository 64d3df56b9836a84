#include "cli/authoring/test_rules.h"

#include "adapters/project_files.h"
#include "adapters/report/text/terminal.h"
#include "base/error.h"
#include "base/text.h"
#include "check/check.h"
#include "check/problems.h"
#include "check/trace_names.h"
#include "cli/authoring/authoring.h"
#include "cli/authoring/test_cases.h"
#include "cli/check_options.h"
#include "cli/console.h"

#include <algorithm>

namespace dpucheck::cli {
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

bool marks(const Label& label, const rules::Finding& finding, const rules::Config& config) {
    std::error_code error;
    return label.rule == finding.rule && label.line == finding.location.line &&
           fs::equivalent(label.file, config.folder / finding.location.file, error);
}

/// The remarks of built-in rules need no label, unless the case is about them or they would fail a check.
bool needsLabel(const rules::Finding& finding, const TestCase& testCase) {
    const rules::Config& config = *testCase.loaded.config;
    const rules::Rule* rule = config.findRule(finding.rule);
    return finding.severity >= std::min(rules::Severity::Warning, config.failOn.value_or(rules::Severity::Warning)) ||
           (rule && !rule->builtin) || std::ranges::count(testCase.labels, finding.rule, &Label::rule) != 0;
}

std::vector<rules::Mistake> mistakesOf(const TestCase& testCase) {
    if (!testCase.loaded.mistakes.empty())
        return testCase.loaded.mistakes;
    const rules::Config& config = *testCase.loaded.config;
    std::vector<rules::Mistake> mistakes;
    for (const Label& label : testCase.labels)
        if (!config.findRule(label.rule) && label.rule != rules::kUnusedSuppression)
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
            printError(base::concat(here_.display(source),
                                    ": no trace tests its labels; record one in its folder, or name ",
                                    "the project's `traces` in ", rules::kConfigFileName));
        for (const auto& [folder, testCase] : suite.cases)
            test(testCase);
        std::string summary =
            base::concat(found_, " of ", base::counted(found_ + missed_, "expected finding"), " reported, ",
                         unexpected_, " unexpected, in ", base::counted(runs_, "folder"), " of traces");
        if (unchecked_ != 0)
            summary += base::concat("; ", unchecked_, " more could not be checked");
        if (!suite.untested.empty())
            summary += base::concat("; no trace for ", base::counted(std::ssize(suite.untested), "labelled file"));
        printOutput(summary + '\n');
        if (unchecked_ != 0 || !suite.untested.empty())
            return kUnchecked;
        return missed_ + unexpected_ != 0 ? kFindings : kPassed;
    }

private:
    void test(const TestCase& testCase) {
        if (const std::vector<rules::Mistake> mistakes = mistakesOf(testCase); !mistakes.empty()) {
            for (const rules::Mistake& mistake : mistakes)
                if (printed_.insert(mistake).second)
                    printMistakes({&mistake, 1});
            unchecked_ += std::ssize(testCase.runs);
            return;
        }
        const rules::Config& config = *testCase.loaded.config;
        for (const auto& [folder, traces] : testCase.runs) {
            rules::Report report = check::Checker(testCase.loaded.config, replayOptionsOf(arguments_, config))
                                       .check({{traces.begin(), traces.end()}});
            for (rules::Problem& problem : report.problems)
                problem.file = here_.display(problem.file.empty() ? folder : config.folder / problem.file);
            printProblems(report.problems);
            ++(report.complete() ? runs_ : unchecked_);
            if (report.complete()) {
                reportMissed(testCase, report, folder);
                reportUnexpected(testCase, report, folder);
            }
        }
    }

    void reportMissed(const TestCase& testCase, const rules::Report& report, const fs::path& run) {
        const rules::Config& config = *testCase.loaded.config;
        for (const Expectation& labels : expectationsOf(testCase.labels)) {
            const auto isIn = [&](const std::vector<rules::Finding>& findings) {
                return std::ranges::any_of(findings, [&](const rules::Finding& finding) {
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
                detail += base::concat(detail.empty() ? " here and at " : ", ", placeOf(other->file, other->line));
            if (isIn(report.silenced))
                detail += ": it is silenced";
            else if (isIn(report.belowMinCount))
                detail += ": it has fewer hits than its `min-count`";
            else if (const rules::Rule* rule = config.findRule(first.rule); rule && !rule->enabled)
                detail += ": the rule is off";
            print(placeOf(first.file, first.line), base::concat("missed ", first.rule, detail), run);
        }
    }

    void reportUnexpected(const TestCase& testCase, const rules::Report& report, const fs::path& run) {
        const rules::Config& config = *testCase.loaded.config;
        for (const rules::Finding& finding : report.findings) {
            const auto permits = [&](const Label& label) {
                return label.kind == Label::Kind::AllowAnywhere ? label.rule == finding.rule
                                                                : marks(label, finding, config);
            };
            if (!needsLabel(finding, testCase) || std::ranges::any_of(testCase.labels, permits))
                continue;
            ++unexpected_;
            const rules::Location& at = finding.location;
            print(at.file.empty() ? "(no source)" : placeOf(config.folder / at.file, at.line),
                  base::concat("unexpected ", finding.rule, ": ", finding.message), run);
        }
    }

    std::string placeOf(const fs::path& file, std::uint32_t line) const {
        return base::concat(here_.display(file), ':', line);
    }

    void print(const std::string& place, const std::string& what, const fs::path& run) const {
        printOutput(adapters::printable(base::concat(place, ": ", what, " [", here_.display(run), ']')) + '\n');
    }

    const Arguments& arguments_;
    adapters::ProjectFiles here_;
    std::set<rules::Mistake> printed_; ///< Cases may share a config.
    std::int64_t found_ = 0;
    std::int64_t missed_ = 0;
    std::int64_t unexpected_ = 0;
    std::int64_t runs_ = 0;
    std::int64_t unchecked_ = 0;
};

} // namespace

ExitStatus runTestRules(const Arguments& arguments) {
    if (std::error_code error; !fs::is_directory(arguments.folder, error))
        throw base::Error(
            base::concat(arguments.folder, ": not a folder; --test-rules takes a project, or a folder of cases"));
    std::optional<fs::path> config;
    if (arguments.config)
        config = fs::absolute(*arguments.config).lexically_normal();
    const TestSuite suite = findTestCases(fs::canonical(arguments.folder), config);
    if (suite.cases.empty())
        throw base::Error(base::concat(arguments.folder, ": no trace there; ", problem::kHowToRecord));
    return RuleTester(arguments).run(suite);
}

} // namespace dpucheck::cli
