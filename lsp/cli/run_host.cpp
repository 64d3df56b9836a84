#include "cli/run_host.h"

#include "check/live/live_run.h"

namespace dpucheck {

Report runHost(const Arguments& arguments, Checker& checker) {
    return checkLiveRun(arguments.launch ? commandOfLaunch(*arguments.launch) : commandOfHost(arguments.host),
                        {.keepTraces = arguments.keepTraces, .timeout = arguments.timeout, .jobs = arguments.jobs},
                        checker);
}

} // namespace dpucheck
