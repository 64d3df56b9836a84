#pragma once

#include "rules/findings/report.h"

#include <filesystem>

namespace dpucheck::adapters {

struct TextOptions {
    std::filesystem::path project; ///< Where the findings' relative files are, for quoting their lines.
    bool colour = false;
    /// Whether the problems are listed before the summary. The summary says in any case that a check is incomplete.
    bool problems = true;
    bool summary = true;
    std::string tables; ///< To stand before the summary.
};

/// The findings, the problems and the summary line, for people.
std::string textReport(const rules::Report& report, const TextOptions& options);

/// One line, for the moment when it first occurs.
std::string announcementText(const rules::Finding& finding, bool colour);

/// "error: FILE: MESSAGE\n", or "note: ...".
std::string problemText(const rules::Problem& problem, bool colour);

} // namespace dpucheck::adapters
