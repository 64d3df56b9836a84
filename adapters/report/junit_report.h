#pragma once

#include "adapters/report/checkout.h"
#include "rules/findings/report.h"

namespace dpucheck::adapters {

/// A test case for each finding, which `fails` or not; an error for each thing that could not be checked; and one
/// case for the check as a whole.
std::string junitReport(const rules::Report& report, Checkout checkout,
                        const std::function<bool(const rules::Finding&)>& fails);

} // namespace dpucheck::adapters
