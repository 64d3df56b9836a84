#pragma once

#include "adapters/report/json_report.h"

#include <nlohmann/json.hpp>

#include <iosfwd>

namespace dpucheck::adapters {

/// The reverse of `jsonReport`. Throws Error, which does not name the file, for anything but such a report.
rules::Report readJsonReport(std::istream& stream, ReportOrigin& origin);

/// These throw Error too.
rules::Report readJsonReport(const nlohmann::ordered_json& json);
std::vector<rules::Problem> readProblems(const nlohmann::ordered_json& list);

/// For the parser: no report is nested deeply, and copying a value that is would exhaust the stack.
bool refuseDeepNesting(int depth, nlohmann::ordered_json::parse_event_t, nlohmann::ordered_json&);
rules::RunTime readTime(const nlohmann::ordered_json& json);

} // namespace dpucheck::adapters
