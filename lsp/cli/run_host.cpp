#include "cli/run_host.h"

#include "live/live_run.h"
#include "live/vendor/launch.h"

namespace dpucheck::cli {

rules::Report runHost(const Arguments& arguments, check::Checker& checker) {
    return live::checkLiveRun(
        arguments.launch ? live::commandOfLaunch(*arguments.launch) : live::commandOfHost(arguments.host),
        {.keepTraces = arguments.keepTraces, .timeout = arguments.timeout, .jobs = arguments.jobs}, checker);
}

} // namespace dpucheck::cli
