#pragma once

#include "server/outcome.h"
#include "server/wire.h"

namespace dpucheck {

/// What each function of `file` did in the run, at the function's present line. Empty if the run has none of them.
Json codeLensesOf(const Outcome& outcome, const std::filesystem::path& file, Sources& sources);

} // namespace dpucheck
