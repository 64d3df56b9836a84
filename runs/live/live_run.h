#pragma once

#include "check/check.h"
#include "live/process/host_command.h"
#include "live/run_watch.h"

#include <optional>

namespace dpucheck::live {

enum class SimulatorChoice : std::uint8_t { Auto, Builtin, Vendor };
constexpr std::array<std::string_view, 3> kSimulatorNames = {"auto", "builtin", "vendor"};

struct LiveOptions {
    SimulatorChoice simulator = SimulatorChoice::Auto;
    std::optional<std::uint64_t> seed;
    unsigned schedules = 0; ///< Further runs, with the seeds from 1.
    bool stopOnError = false;
    bool ignoreHostStatus = false;
    bool allowNoLaunch = false;
    std::optional<std::filesystem::path> keepTraces;
    std::uint64_t keepLimit = UINT64_MAX; ///< In bytes.
    /// If it is given, the checker's options are an editor's, and this takes out of the report what the caller did not
    /// ask for, once a copy is kept.
    std::function<void(rules::Report&)> narrow;
    std::optional<double> timeout; ///< Seconds, for each run.
    unsigned jobs = 1;
};

/// Runs a host under each schedule and checks its DPUs as they run. Returns the concluded report once no process or
/// temporary file is left. Meanwhile it handles the signals that would end the program. Throws Error if the run cannot
/// be kept.
rules::Report checkLiveRun(const HostCommand& command, const LiveOptions& options, check::Checker& checker,
                           RunListener& listener);

} // namespace dpucheck::live
