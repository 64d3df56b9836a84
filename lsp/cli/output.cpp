#include "cli/output.h"

#include "adapters/report/github_report.h"
#include "adapters/report/gitlab_report.h"
#include "adapters/report/html/html_report.h"
#include "adapters/report/json_report.h"
#include "adapters/report/junit_report.h"
#include "adapters/report/lcov_report.h"
#include "adapters/report/phrases.h"
#include "adapters/report/sarif_report.h"
#include "adapters/report/text/dpugrind_report.h"
#include "adapters/report/text/stats_report.h"
#include "adapters/report/text/text_report.h"
#include "adapters/report/timeline_report.h"
#include "base/error.h"
#include "base/text.h"
#include "base/write_file.h"
#include "cli/check_options.h"
#include "cli/console.h"
#include "cli/origins.h"
#include "cli/problems.h"

#include <cstdlib>
#include <unistd.h>

namespace dpucheck::cli {
namespace {

/// Code hosts look for files from the top of the repository, and the project may be a folder in it.
adapters::Checkout checkoutAround(const rules::Config& config) {
    return {config.folder, checkoutOfJob()};
}

std::string formatted(const rules::Report& report, const Arguments& arguments, const rules::Config& config) {
    switch (arguments.format) {
    case Arguments::Format::Json: return adapters::jsonReport(report, originOf(config.folder));
    case Arguments::Format::Sarif: {
        rules::Report shown = report;
        if (arguments.hideSilenced)
            shown.silenced.clear();
        return adapters::sarifReport(shown, config, checkoutAround(config), DPUCHECK_VERSION);
    }
    case Arguments::Format::Gitlab: return adapters::gitlabReport(report, checkoutAround(config));
    case Arguments::Format::Junit:
        return adapters::junitReport(report, checkoutAround(config),
                                     [&](const rules::Finding& finding) { return fails(finding, arguments, config); });
    case Arguments::Format::Github: return adapters::githubReport(report, checkoutAround(config));
    case Arguments::Format::Dpugrind: return adapters::dpugrindReport(report, config, arguments.printTraceCount);
    case Arguments::Format::Html: return adapters::htmlReport(report, config.folder);
    case Arguments::Format::Text: break;
    }
    adapters::TextOptions options{.project = config.folder};
    if (arguments.stats)
        options.tables = adapters::statsReport(report.profile, arguments.output ? adapters::TextTable::Style{}
                                                                                : tableStyleOf(STDOUT_FILENO));
    // A file is read without standard error beside it, so it lists the problems itself.
    if (arguments.output)
        return adapters::textReport(report, options);
    if (report.traces == 0 && report.findings.empty())
        return {};
    options.colour = wantsColour(STDOUT_FILENO);
    options.problems = false;
    return adapters::textReport(report, options);
}

} // namespace

adapters::TextTable::Style tableStyleOf(int descriptor) {
    return {.bars = takesEscapes(descriptor), .colour = wantsColour(descriptor)};
}

void writeTimeline(const rules::Report& report, const std::string& file) {
    if (report.profile.time.timeline.empty())
        throw base::Error(base::concat(
            file,
            ": not written, since the run has no estimate of time; that takes the built-in simulator and no --seed"));
    base::writeFileAtomically(file, adapters::timelineReport(report.profile.time));
}

void writeReport(const rules::Report& report, const Arguments& arguments, const rules::Config& config) {
    const std::string text = formatted(report, arguments, config);
    if (arguments.output)
        base::writeFileAtomically(*arguments.output, text);
    else
        printOutput(text);
    // The other formats have no place for the tables.
    if (arguments.stats && arguments.format > Arguments::Format::Json && arguments.format != Arguments::Format::Html &&
        !report.profile.empty())
        toStandardError(adapters::statsReport(report.profile, tableStyleOf(STDERR_FILENO)) +
                        adapters::summaryPhrase(report) + '\n');
}

void writeCoverage(const rules::Report& report, const std::string& file, const rules::Config& config) {
    const adapters::LcovReport lcov = adapters::lcovReport(report.profile, config.folder);
    base::writeFileAtomically(file, lcov.text);
    std::vector<rules::Problem> notes;
    notes.reserve(lcov.leftOut.size());
    for (const std::string& source : lcov.leftOut)
        notes.push_back(problem::sourceLeftOutOfCoverage(source));
    if (!report.profile.empty() && report.profile.files.empty())
        notes.push_back(problem::emptyCoverage(file));
    printProblems(notes);
}

} // namespace dpucheck::cli
