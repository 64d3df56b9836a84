#pragma once

#include "adapters/report/text/table.h"
#include "cli/arguments.h"
#include "rules/config/config.h"
#include "rules/findings/report.h"

namespace dpucheck::cli {

/// Writes the report in the chosen format, to standard output or to `--output`. Throws Error if it does not arrive.
void writeReport(const rules::Report& report, const Arguments& arguments, const rules::Config& config);

/// Writes the lcov file, and says on standard error what it lacks. Throws Error if it does not arrive.
void writeCoverage(const rules::Report& report, const std::string& file, const rules::Config& config);
/// Throws Error if the run has no time.
void writeTimeline(const rules::Report& report, const std::string& file);
adapters::TextTable::Style tableStyleOf(int descriptor);

} // namespace dpucheck::cli
