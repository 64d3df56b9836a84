#pragma once

// The report of a kept run, with what an editor needs beyond a JSON report. The timeline is with the host's calls.

#include "rules/config/config.h"
#include "rules/findings/report.h"

namespace dpucheck::adapters {

/// `config` is the one that judged all of it.
std::string textOfKeptReport(const rules::Report& report, const rules::Config& config);
/// Nothing if another release or other rules made it. Throws Error.
std::optional<rules::Report> readKeptReport(std::string_view text, const rules::Config& config);

} // namespace dpucheck::adapters
