#pragma once

#include "rules/findings/report.h"

#include <filesystem>
#include <span>

namespace dpucheck::cli {

/// The concluded report that one run over the traces of all these JSON reports would give. For --merge it stands in
/// for the check, and is written and judged like any other. A file that cannot be used becomes a problem in it.
/// It has a profile if every shard has one.
rules::Report mergeReports(std::span<const std::string> files, const std::filesystem::path& project, bool needsProfile);

} // namespace dpucheck::cli
