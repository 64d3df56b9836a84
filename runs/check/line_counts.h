#pragma once

#include "check/program_finder.h"
#include "engine/usage.h"
#include "rules/findings/profile.h"

namespace dpucheck::check {

/// How often each of the user's lines and functions ran, by file. Empty without debug information.
std::map<std::string, rules::Profile::OfFile> countLines(const Executable& executable, const engine::Usage& usage);

} // namespace dpucheck::check
