#pragma once

#include "check/check.h"
#include "cli/arguments.h"

namespace dpucheck::cli {

/// The options that every command which replays traces takes from its arguments.
check::CheckOptions replayOptionsOf(const Arguments& arguments, const rules::Config& config);

/// The lowest that gives status 1, if any does.
std::optional<rules::Severity> failingSeverity(const Arguments& arguments, const rules::Config& config);

ExitStatus statusOf(const rules::Report& report, const Arguments& arguments, const rules::Config& config);

} // namespace dpucheck::cli
