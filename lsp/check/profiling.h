#pragma once

#include "check/program_finder.h"
#include "engine/usage.h"
#include "rules/profile.h"

namespace dpucheck {

/// Puts what the engine counted by instruction under the names of the source.
Profile profileOf(const Executable& executable, const ProjectFiles& project, const Usage& usage);

} // namespace dpucheck
