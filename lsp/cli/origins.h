#pragma once

// Where reports come from, so that those of several projects can be merged.

#include "adapters/report/json_report.h"

#include <filesystem>

namespace dpucheck::cli {

/// The top of the checkout in a job of GitHub or GitLab; else empty.
std::filesystem::path checkoutOfJob();

adapters::ReportOrigin originOf(const std::filesystem::path& project);

/// The folder here that the names in a shard are relative to. In doubt it is `project`, that of the merge.
std::filesystem::path projectOfShard(const rules::Report& shard, const adapters::ReportOrigin& origin,
                                     const std::filesystem::path& file, const std::filesystem::path& project);

} // namespace dpucheck::cli
