#pragma once

// A DPU that spins in a deadlock, or has left its program, ends the run. The traces of the other DPUs then stop
// wherever the host was stopped, and the run is complete all the same.

#include "rules/findings/report.h"

namespace dpucheck::check {

/// Whether an error is shown whose rule `completes-run`. One that is silenced excuses nothing.
bool showsDeadlock(const rules::Report& report);

bool showsError(const rules::Report& report);

/// Drops the complaints about unfinished traces in the folder of one that is marked by `deadlockHoldsRun` or
/// `wildJumpEndsRun`. A mark stays only to say so.
void excuseTracesCutByFinding(std::vector<rules::Problem>& problems);

} // namespace dpucheck::check
