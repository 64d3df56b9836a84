#pragma once

// A DPU that spins in a deadlock never lets its run end. The traces of the other DPUs then stop wherever the host was
// stopped, and the run is complete all the same.

#include "rules/findings/report.h"

namespace dpucheck::check {

/// Whether a deadlock is among the errors shown. One that is silenced excuses nothing.
bool showsDeadlock(const rules::Report& report);

/// Marks the report of a trace that spins.
rules::Problem spinningNote(std::string trace);

/// Drops the complaints about unfinished traces in the folder of a marked one. A mark stays only to say so.
void excuseTracesCutByDeadlock(std::vector<rules::Problem>& problems);

} // namespace dpucheck::check
