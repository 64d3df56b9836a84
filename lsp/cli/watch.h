#pragma once

#include "check/check.h"
#include "cli/arguments.h"

namespace dpucheck::cli {

/// For -w, in place of finding and checking traces: waits for the file that `arguments.traces` names, follows it and
/// prints each new finding once, until SIGINT, SIGTERM or SIGHUP, which it handles itself. Returns the concluded
/// report of the trace as it last stood, whose findings are printed already: the caller prints only its problems,
/// and takes the exit status from it. Throws Error unless one file is named and the format is text or dpugrind.
rules::Report watchTrace(const Arguments& arguments, const std::shared_ptr<const rules::Config>& config,
                         const check::CheckOptions& options);

} // namespace dpucheck::cli
