#pragma once

#include "server/protocol/rpc.h"
#include "server/text/sources.h"
#include "server/workspace/outcome.h"

namespace dpucheck::server {

/// One lens above each function of `file` that is still there, from the last run that had the file.
Json codeLensesOf(std::span<const Outcome> outcomes, const std::filesystem::path& file, Sources& sources);

} // namespace dpucheck::server
