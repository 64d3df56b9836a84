#pragma once

#include "cli/arguments.h"
#include "rules/config.h"
#include "rules/report.h"

namespace dpucheck {

/// Writes the report in the chosen format, to standard output or to `--output`. Throws Error if it does not arrive.
void writeReport(const Report& report, const Arguments& arguments, const Config& config);

/// Writes the lcov file, and says on standard error what it lacks. Throws Error if it does not arrive.
void writeCoverage(const Report& report, const std::string& file, const Config& config);

} // namespace dpucheck
