#pragma once

#include "adapters/report/checkout.h"
#include "rules/report.h"

namespace dpucheck {

/// One workflow command of GitHub Actions for each problem and finding, then the summary line.
std::string githubReport(const Report& report, Checkout checkout);

} // namespace dpucheck
