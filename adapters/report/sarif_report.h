#pragma once

#include "adapters/report/checkout.h"
#include "rules/config/config.h"
#include "rules/findings/report.h"

namespace dpucheck::adapters {

/// A SARIF 2.1.0 log of one run, ending in a newline. `config` describes the rules; `version` is the program's.
std::string sarifReport(const rules::Report& report, const rules::Config& config, Checkout checkout,
                        std::string_view version);

} // namespace dpucheck::adapters
