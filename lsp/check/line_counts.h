#pragma once

#include "check/program_finder.h"
#include "engine/usage.h"
#include "rules/profile.h"

namespace dpucheck {

/// How often each of the user's lines and functions ran, by file. Empty without debug information.
std::map<std::string, Profile::OfFile> countLines(const Executable& executable, const Usage& usage);

} // namespace dpucheck
