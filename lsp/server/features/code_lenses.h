#pragma once

#include "server/protocol/wire.h"
#include "server/workspace/outcome.h"

namespace dpucheck::server {

/// What each function of `file` did in the run, at the function's present line. Empty if the run has none of them.
Json codeLensesOf(const Outcome& outcome, const std::filesystem::path& file, Sources& sources);

} // namespace dpucheck::server
