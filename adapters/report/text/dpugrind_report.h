#pragma once

#include "rules/config/config.h"
#include "rules/findings/report.h"

namespace dpucheck::adapters {

/// The findings as dpugrind prints them, in the order in which they first happened; no problems and no summary.
/// `traceCount` is its --print-trace-count.
std::string dpugrindReport(const rules::Report& report, const rules::Config& config, bool traceCount);

} // namespace dpucheck::adapters
