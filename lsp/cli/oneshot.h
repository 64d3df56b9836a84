#pragma once

#include "cli/arguments.h"

namespace dpucheck::cli {

/// Checks traces or a run, or merges reports, and writes the report.
ExitStatus runOneshot(const Arguments& arguments);

} // namespace dpucheck::cli
