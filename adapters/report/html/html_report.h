#pragma once

#include "rules/findings/report.h"

#include <filesystem>

namespace dpucheck::adapters {

/// One page that needs nothing else, and has no script. Sources that the report does not hold are read from `project`.
std::string htmlReport(const rules::Report& report, const std::filesystem::path& project);

} // namespace dpucheck::adapters
