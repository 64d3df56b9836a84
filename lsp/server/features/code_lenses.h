#pragma once

#include "server/protocol/rpc.h"
#include "server/text/sources.h"
#include "server/workspace/outcome.h"

namespace dpucheck::server {

/// One lens above each function of `file` that is still there, from the last run that had the file.
Json codeLensesOf(std::span<const Outcome> outcomes, const std::filesystem::path& file, Sources& sources);
/// The lines of `file` that took a good part of that run's time, and that are as they ran.
Json hotLinesOf(std::span<const Outcome> outcomes, const std::filesystem::path& file, Sources& sources);

} // namespace dpucheck::server
