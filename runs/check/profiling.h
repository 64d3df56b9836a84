#pragma once

#include "check/program_finder.h"
#include "engine/machine.h"
#include "engine/usage.h"
#include "rules/findings/profile.h"

namespace dpucheck::check {

/// Puts what the engine counted by instruction under the names of the source.
rules::Profile profileOf(const Executable& executable, const engine::Machine& machine, const std::string& dpu,
                         const std::map<std::uint32_t, std::uint64_t>& skippedSpins);

} // namespace dpucheck::check
