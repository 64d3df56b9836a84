#include "cli/run_host.h"

#include "cli/run_display.h"
#include "live/live_run.h"

namespace dpucheck::cli {

rules::Report runHost(const Arguments& arguments, check::Checker& checker) {
    const live::LiveOptions options{
        .simulator = static_cast<live::SimulatorChoice>(std::ranges::find(live::kSimulatorNames, arguments.simulator) -
                                                        live::kSimulatorNames.begin()),
        .seed = arguments.seed,
        .schedules = arguments.schedules,
        .stopOnError = arguments.stopOnError,
        .ignoreHostStatus = arguments.ignoreHostStatus,
        .keepTraces = arguments.keepTraces,
        .timeout = arguments.timeout,
        .jobs = arguments.jobs};
    RunDisplay display;
    return live::checkLiveRun(arguments.launch ? live::commandOfLaunch(*arguments.launch)
                                               : live::commandOfHost(arguments.host),
                              options, checker, display);
}

} // namespace dpucheck::cli
