#pragma once

#include "rules/findings/profile.h"

#include <filesystem>

namespace dpucheck::adapters {

struct LcovReport {
    std::string text;
    std::vector<std::string> leftOut; ///< Sources that are not on this machine; genhtml would stop at them.
};

/// The line and function counts as an lcov tracefile, with absolute paths.
LcovReport lcovReport(const rules::Profile& profile, const std::filesystem::path& project);

} // namespace dpucheck::adapters
