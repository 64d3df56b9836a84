#pragma once

#include "server/features/diagnostics.h"
#include "server/protocol/wire.h"

namespace dpucheck::server {

/// The code actions for a finding in `file`, the repair first, each without its `diagnostics`.
Json quickFixesFor(const Diagnostic& finding, const std::filesystem::path& file, const Sources& sources,
                   const Abilities& abilities);

} // namespace dpucheck::server
