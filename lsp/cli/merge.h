#pragma once

#include "rules/report.h"

#include <span>

namespace dpucheck {

/// The concluded report that one run over the traces of all these JSON reports would give. For --merge it stands in
/// for the check, and is written and judged like any other. A file that cannot be used becomes a problem in it.
/// It has a profile if every shard has one.
Report mergeReports(std::span<const std::string> files, bool needsProfile);

} // namespace dpucheck
