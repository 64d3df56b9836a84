#pragma once

#include "adapters/report/checkout.h"
#include "rules/findings/report.h"

namespace dpucheck::adapters {

/// GitLab's Code Quality report. What could not be checked is among its issues.
std::string gitlabReport(const rules::Report& report, Checkout checkout);

} // namespace dpucheck::adapters
