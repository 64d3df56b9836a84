#include "cli/output.h"

#include "adapters/report/dpugrind_report.h"
#include "adapters/report/github_report.h"
#include "adapters/report/json_report.h"
#include "adapters/report/sarif_report.h"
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

std::string formatted(const Report& report, const Arguments& arguments, const Config& config) {
    switch (arguments.format) {
    case Arguments::Format::Json: return jsonReport(report);
    case Arguments::Format::Sarif: return sarifReport(report, config, checkoutAround(config), DPUCHECK_VERSION);
    case Arguments::Format::Github: return githubReport(report, checkoutAround(config));
    case Arguments::Format::Dpugrind: return dpugrindReport(report, arguments.printTraceCount);
    case Arguments::Format::Text: break;
    }
    // A file is read without standard error beside it, so it lists the problems itself.
    if (arguments.output)
        return textReport(report, {.project = config.folder});
    if (report.traces == 0 && report.findings.empty())
        return {};
    return textReport(report, {.project = config.folder, .colour = wantsColour(STDOUT_FILENO), .problems = false});
}

} // namespace

void writeReport(const Report& report, const Arguments& arguments, const Config& config) {
    const std::string text = formatted(report, arguments, config);
    if (arguments.output)
        writeFileAtomically(*arguments.output, text);
    else
        printOutput(text);
}

} // namespace dpucheck
