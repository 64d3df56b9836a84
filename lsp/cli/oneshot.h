#pragma once

#include "cli/arguments.h"

namespace dpucheck {

/// Checks the traces and prints the report.
ExitStatus runOneshot(const Arguments& arguments);

} // namespace dpucheck
