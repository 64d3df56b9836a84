#pragma once

#include "rules/profile.h"

#include <filesystem>

namespace dpucheck {

struct LcovReport {
    std::string text;
    std::vector<std::string> leftOut; ///< Sources that are not on this machine; genhtml would stop at them.
};

/// The line and function counts as an lcov tracefile, with absolute paths.
LcovReport lcovReport(const Profile& profile, const std::filesystem::path& project);

} // namespace dpucheck
