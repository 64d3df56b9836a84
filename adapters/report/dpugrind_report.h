#pragma once

#include "rules/report.h"

namespace dpucheck {

/// The findings as dpugrind prints them, in the order in which they first happened; no problems and no summary.
/// `traceCount` is its --print-trace-count.
std::string dpugrindReport(const Report& report, bool traceCount);

} // namespace dpucheck
