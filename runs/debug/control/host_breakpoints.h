#pragma once

#include "debug/control/breakpoints.h"
#include "debug/host/whole_run.h"

namespace dpucheck::debug {

/// At the calls that a line makes, itself or through a function. `file` is as reports name it, and `line` may move on a
/// little. Nothing unless the file is the host's; throws Error if there is no such call.
std::optional<Breakpoint> breakpointInHost(const WholeRun& run, const std::string& file, std::uint32_t& line);
/// At the calls of one of libdpu's functions; nothing if there is none.
std::optional<Breakpoint> breakpointAtCallsOf(const WholeRun& run, std::string_view function);
/// Leaves the calls that its hit count admits. Throws Error for a condition or a message, which need values.
void applyOptionsToCalls(Breakpoint& breakpoint);

} // namespace dpucheck::debug
