#pragma once

#include "check/check.h"
#include "live/host_command.h"

#include <optional>

namespace dpucheck::live {

struct LiveOptions {
    std::optional<std::filesystem::path> keepTraces;
    std::optional<double> timeout; ///< Seconds.
    unsigned jobs = 1;
};

/// Runs a host and checks its DPUs as they run. Returns the concluded report once no process or temporary file is
/// left. Meanwhile it handles the signals that would end the program. Throws Error if the run cannot begin.
rules::Report checkLiveRun(HostCommand command, const LiveOptions& options, check::Checker& checker);

} // namespace dpucheck::live
