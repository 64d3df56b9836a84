#pragma once

#include "adapters/report/checkout.h"
#include "rules/findings/report.h"

namespace dpucheck::adapters {

/// One workflow command of GitHub Actions for each problem and finding, then the summary line.
std::string githubReport(const rules::Report& report, Checkout checkout);

} // namespace dpucheck::adapters
