#pragma once

#include "live/builtin/live_dpu.h"
#include "live/keeping/run_keeper.h"
#include "live/live_run.h"

namespace dpucheck::live {

/// What the runs of one host share.
struct RunSetting {
    const HostCommand& command;
    const LiveOptions& options;
    check::Checker& checker;
    RunListener& listener;
    Programs programs;
    RunWatch watch;
    std::unique_ptr<RunKeeper> keeper; ///< May be null.
};

struct RunResult {
    rules::Report report;    ///< Not concluded.
    std::string hostFailure; ///< As in RunEnding.
    bool isWhole = true;     ///< Its traces were all written.
    bool aborted = false;    ///< As in RunTally.
};

/// Runs the host under one schedule. Throws Error if the run cannot begin.
RunResult runOnce(RunSetting& setting, const ScheduleOfRun& schedule);

} // namespace dpucheck::live
