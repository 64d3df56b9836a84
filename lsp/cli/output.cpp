#include "cli/output.h"

#include "adapters/report/dpugrind_report.h"
#include "adapters/report/github_report.h"
#include "adapters/report/json_report.h"
#include "adapters/report/lcov_report.h"
#include "adapters/report/phrases.h"
#include "adapters/report/sarif_report.h"
#include "adapters/report/stats_report.h"
#include "adapters/report/text_report.h"
#include "adapters/write_file.h"
#include "cli/console.h"

#include <cstdlib>
#include <unistd.h>

namespace dpucheck {
namespace {

/// GitHub looks for files from the top of the repository, and the project may be a folder in it.
Checkout checkoutAround(const Config& config) {
    const char* workspace = std::getenv("GITHUB_WORKSPACE");
    return {config.folder, workspace ? workspace : ""};
}

TextTable::Style tableStyleOf(int descriptor) {
    return {.bars = takesEscapes(descriptor), .colour = wantsColour(descriptor)};
}

std::string formatted(const Report& report, const Arguments& arguments, const Config& config) {
    switch (arguments.format) {
    case Arguments::Format::Json: return jsonReport(report);
    case Arguments::Format::Sarif: return sarifReport(report, config, checkoutAround(config), DPUCHECK_VERSION);
    case Arguments::Format::Github: return githubReport(report, checkoutAround(config));
    case Arguments::Format::Dpugrind: return dpugrindReport(report, arguments.printTraceCount);
    case Arguments::Format::Text: break;
    }
    TextOptions options{.project = config.folder};
    if (arguments.stats)
        options.tables =
            statsReport(report.profile, arguments.output ? TextTable::Style{} : tableStyleOf(STDOUT_FILENO));
    // A file is read without standard error beside it, so it lists the problems itself.
    if (arguments.output)
        return textReport(report, options);
    if (report.traces == 0 && report.findings.empty())
        return {};
    options.colour = wantsColour(STDOUT_FILENO);
    options.problems = false;
    return textReport(report, options);
}

} // namespace

void writeReport(const Report& report, const Arguments& arguments, const Config& config) {
    const std::string text = formatted(report, arguments, config);
    if (arguments.output)
        writeFileAtomically(*arguments.output, text);
    else
        printOutput(text);
    // The other formats have no place for the tables.
    if (arguments.stats && arguments.format > Arguments::Format::Json && !report.profile.empty())
        writeToDescriptor(STDERR_FILENO,
                          statsReport(report.profile, tableStyleOf(STDERR_FILENO)) + summaryPhrase(report) + '\n');
}

void writeCoverage(const Report& report, const std::string& file, const Config& config) {
    const LcovReport lcov = lcovReport(report.profile, config.folder);
    writeFileAtomically(file, lcov.text);
    std::vector<Problem> notes;
    notes.reserve(lcov.leftOut.size());
    for (const std::string& source : lcov.leftOut)
        notes.push_back({Problem::Kind::Note, source,
                         "left out of the coverage, since genhtml could not open it; if it has moved, use --path-map"});
    if (!report.profile.empty() && report.profile.files.empty())
        notes.push_back({Problem::Kind::Note, file, "empty, since no program has line numbers; compile with -g"});
    printProblems(notes);
}

} // namespace dpucheck
