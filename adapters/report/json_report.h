#pragma once

#include "rules/findings/report.h"

namespace dpucheck::adapters {

constexpr int kReportVersion = 1;

/// All of the report, ending in a newline. Invalid UTF-8 becomes U+FFFD.
std::string jsonReport(const rules::Report& report);

} // namespace dpucheck::adapters
