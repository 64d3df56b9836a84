#pragma once

#include "adapters/report/text/table.h"
#include "rules/findings/run_time.h"

namespace dpucheck::adapters {

/// Any bytes of the user's, as text or as the value of an attribute.
std::string inHtml(std::string_view text);
/// These three are empty if there is nothing to show.
std::string htmlTable(const TextTable& table);
std::string timelinePicture(const rules::RunTime& time);
std::string balancePicture(const rules::RunTime& time);

} // namespace dpucheck::adapters
