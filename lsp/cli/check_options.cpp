#include "cli/check_options.h"

namespace dpucheck::cli {

check::CheckOptions replayOptionsOf(const Arguments& arguments, const rules::Config& config) {
    check::CheckOptions options{.project = std::make_shared<adapters::ProjectFiles>(
                                    config.folder, arguments.config ? std::filesystem::current_path() : ""),
                                .usesNearestConfig = arguments.command == Arguments::Command::Oneshot &&
                                                     !arguments.config && !arguments.thread && !arguments.restrictMram,
                                .verify = arguments.verify,
                                .jobs = arguments.jobs};
    options.programs.assign(arguments.programs.begin(), arguments.programs.end());
    for (const auto& [from, to] : arguments.pathMap)
        options.pathMap.emplace_back(from, std::filesystem::absolute(to).lexically_normal());
    return options;
}

bool fails(const rules::Finding& finding, const Arguments& arguments, const rules::Config& config) {
    const std::optional<rules::Severity> limit =
        arguments.failOn ? rules::severityNamed(*arguments.failOn) : (finding.config ? *finding.config : config).failOn;
    return limit && finding.severity >= *limit;
}

ExitStatus statusOf(const rules::Report& report, const Arguments& arguments, const rules::Config& config) {
    if (!report.complete())
        return report.stoppedOnError() ? kFindings : kUnchecked;
    const auto isFailing = [&](const rules::Finding& finding) { return fails(finding, arguments, config); };
    return std::ranges::any_of(report.findings, isFailing) ? kFindings : kPassed;
}

} // namespace dpucheck::cli
