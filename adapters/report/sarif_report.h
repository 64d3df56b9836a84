#pragma once

#include "adapters/report/checkout.h"
#include "rules/config.h"
#include "rules/report.h"

namespace dpucheck {

/// A SARIF 2.1.0 log of one run, ending in a newline. `config` describes the rules; `version` is the program's.
std::string sarifReport(const Report& report, const Config& config, Checkout checkout, std::string_view version);

} // namespace dpucheck
