#include "cli/run_host.h"

#include "base/file_state.h"
#include "cli/outlet.h"
#include "cli/run_display.h"
#include "live/live_run.h"

#include <unistd.h>

namespace dpucheck::cli {

namespace {

/// A signal or a timeout ends the program even if nobody reads its words. A pager may still take its time over a
/// report.
void boundOutput(const rules::Report& report, std::optional<Outlet::Clock::time_point> deadline) {
    const bool isInterrupted = report.has(rules::Problem::Cause::Interrupted);
    if (isInterrupted)
        deadline = Outlet::Clock::now();
    if (!deadline)
        return;
    Outlet::of(STDERR_FILENO).setDeadline(*deadline);
    if (isInterrupted || isatty(STDOUT_FILENO) != 0 || base::stampOf("/dev/stdout") == base::stampOf("/dev/stderr"))
        Outlet::of(STDOUT_FILENO).setDeadline(*deadline);
}

void dropUnasked(const Arguments& arguments, rules::Report& report) {
    if (!arguments.wantsProfile())
        report.profile = {};
    for (std::vector<rules::Finding>* list : {&report.findings, &report.belowMinCount, &report.silenced})
        std::erase_if(*list, [&](const rules::Finding& finding) { return finding.isAdvice && !arguments.advise; });
}

} // namespace

rules::Report runHost(const Arguments& arguments, check::Checker& checker) {
    const live::LiveOptions options{
        .simulator = static_cast<live::SimulatorChoice>(std::ranges::find(live::kSimulatorNames, arguments.simulator) -
                                                        live::kSimulatorNames.begin()),
        .seed = arguments.seed,
        .schedules = arguments.schedules,
        .stopOnError = arguments.stopOnError,
        .ignoreHostStatus = arguments.ignoreHostStatus,
        .allowNoLaunch = arguments.allowNoLaunch,
        .keepTraces = arguments.keepTraces,
        .keepLimit = arguments.keepLimit,
        .narrow = arguments.keepsReport()
                      ? std::function<void(rules::Report&)>(std::bind_front(dropUnasked, std::cref(arguments)))
                      : nullptr,
        .timeout = arguments.timeout,
        .jobs = arguments.jobs};
    std::optional<Outlet::Clock::time_point> deadline;
    if (options.timeout)
        deadline = Outlet::Clock::now() +
                   std::chrono::ceil<Outlet::Clock::duration>(std::chrono::duration<double>(*options.timeout));
    RunDisplay display;
    rules::Report report = live::checkLiveRun(arguments.launch ? live::commandOfLaunch(*arguments.launch)
                                                               : live::commandOfHost(arguments.host),
                                              options, checker, display);
    boundOutput(report, deadline);
    return report;
}

} // namespace dpucheck::cli
