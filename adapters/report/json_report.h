#pragma once

#include "rules/findings/report.h"

#include <nlohmann/json_fwd.hpp>

namespace dpucheck::adapters {

/// Where the project was, to which the names of a report are relative. Either may be unknown.
struct ReportOrigin {
    std::string path;
    std::string inRepository; ///< "." at its top.
};

constexpr int kReportVersion = 1;

/// All of the report, ending in a newline. Invalid UTF-8 becomes U+FFFD.
std::string jsonReport(const rules::Report& report, const ReportOrigin& origin = {});

nlohmann::ordered_json jsonOfReport(const rules::Report& report);
nlohmann::ordered_json jsonOfProblem(const rules::Problem& problem);
nlohmann::ordered_json jsonOfTime(const rules::RunTime& time);

} // namespace dpucheck::adapters
