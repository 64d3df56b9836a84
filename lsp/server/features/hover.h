#pragma once

#include "server/features/diagnostics.h"
#include "server/protocol/wire.h"

namespace dpucheck::server {

/// Explains the findings at `position`, of those of one file. Null if there is none, so that only other servers speak.
Json hoverOnFindings(const std::vector<Diagnostic>& findings, Position position, const Abilities& abilities);

} // namespace dpucheck::server
