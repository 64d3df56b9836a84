#pragma once

#include "check/program_finder.h"
#include "engine/usage.h"
#include "rules/findings/profile.h"

namespace dpucheck::check {

/// Puts what the engine counted by instruction under the names of the source.
rules::Profile profileOf(const Executable& executable, const adapters::ProjectFiles& project,
                         const engine::Usage& usage);

} // namespace dpucheck::check
