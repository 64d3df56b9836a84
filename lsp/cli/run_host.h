#pragma once

#include "check/check.h"
#include "cli/arguments.h"

namespace dpucheck {

/// Runs the host of `-- HOST`, or the executable of `--launch`, on the simulator and checks it as it runs. The report
/// is concluded. Throws Error if the run cannot begin.
Report runHost(const Arguments& arguments, Checker& checker);

} // namespace dpucheck
