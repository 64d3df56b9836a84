#pragma once

#include "live/process/host_supervisor.h"
#include "live/single_run.h"

namespace dpucheck::live {

/// Adds to the report what the way in which the run ended means for the check.
void explainEnding(const RunEnding& ending, RunTally& tally, const RunSetting& setting, const ScheduleOfRun& schedule);

} // namespace dpucheck::live
