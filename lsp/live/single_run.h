#pragma once

#include "live/builtin/live_dpu.h"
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
};

struct RunResult {
    rules::Report report;    ///< Not concluded.
    std::string hostFailure; ///< As in RunEnding.
};

/// Runs the host under one schedule. Throws Error if the run cannot begin.
RunResult runOnce(RunSetting& setting, const ScheduleOfRun& schedule,
                  const std::optional<std::filesystem::path>& keepTraces);

} // namespace dpucheck::live
