#include "cli/check_options.h"

namespace dpucheck::cli {

check::CheckOptions replayOptionsOf(const Arguments& arguments, const rules::Config& config) {
    check::CheckOptions options{.project = std::make_shared<adapters::ProjectFiles>(
                                    config.folder, arguments.config ? std::filesystem::current_path() : ""),
                                .verify = arguments.verify,
                                .jobs = arguments.jobs};
    options.programs.assign(arguments.programs.begin(), arguments.programs.end());
    for (const auto& [from, to] : arguments.pathMap)
        options.pathMap.emplace_back(from, std::filesystem::absolute(to).lexically_normal());
    return options;
}

std::optional<rules::Severity> failingSeverity(const Arguments& arguments, const rules::Config& config) {
    return arguments.failOn ? rules::severityNamed(*arguments.failOn) : config.failOn;
}

ExitStatus statusOf(const rules::Report& report, const Arguments& arguments, const rules::Config& config) {
    if (!report.complete())
        return report.stoppedOnError() ? kFindings : kUnchecked;
    const std::optional<rules::Severity> limit = failingSeverity(arguments, config);
    const auto fails = [&](const rules::Finding& finding) { return limit && finding.severity >= *limit; };
    return std::ranges::any_of(report.findings, fails) ? kFindings : kPassed;
}

} // namespace dpucheck::cli
