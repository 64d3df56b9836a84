#pragma once

#include "check/check.h"
#include "cli/arguments.h"

namespace dpucheck::cli {

/// Runs the host of `-- HOST`, or the executable of `--launch`, on the simulator and checks it as it runs. The report
/// is concluded. Throws Error if the run cannot begin.
rules::Report runHost(const Arguments& arguments, check::Checker& checker);

} // namespace dpucheck::cli
