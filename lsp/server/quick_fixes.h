#pragma once

#include "server/diagnostics.h"
#include "server/wire.h"

namespace dpucheck {

/// The code actions for a finding in `file`, the repair first, each without its `diagnostics`.
Json quickFixesFor(const Diagnostic& finding, const std::filesystem::path& file, const Sources& sources,
                   const Abilities& abilities);

} // namespace dpucheck
