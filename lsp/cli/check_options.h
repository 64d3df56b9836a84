#pragma once

#include "check/check.h"
#include "cli/arguments.h"

namespace dpucheck::cli {

/// The options that every command which replays traces takes from its arguments.
check::CheckOptions replayOptionsOf(const Arguments& arguments, const rules::Config& config);

/// Whether it gives status 1, by `--fail-on`, else by the config that judged it.
bool fails(const rules::Finding& finding, const Arguments& arguments, const rules::Config& config);

ExitStatus statusOf(const rules::Report& report, const Arguments& arguments, const rules::Config& config);

} // namespace dpucheck::cli
