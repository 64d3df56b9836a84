#pragma once

#include "rules/report.h"

namespace dpucheck {

/// All of the report, ending in a newline. Invalid UTF-8 becomes U+FFFD.
std::string jsonReport(const Report& report);

} // namespace dpucheck
