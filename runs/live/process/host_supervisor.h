#pragma once

#include "live/process/host_process.h"
#include "live/process/run_loop.h"

#include <asio/steady_timer.hpp>

namespace dpucheck::live {

struct RunEnding {
    enum class Cause : std::uint8_t {
        HostEnded,
        Interrupted,
        TimedOut,
        Check, ///< What was checked so far leaves no point in going on.
    };

    Cause cause = Cause::HostEnded;
    int signal = 0;          ///< That interrupted it.
    std::string hostFailure; ///< As in "exited with status 3", if it ended by itself.
    bool hostCrashed = false;
    pid_t pid = 0;                      ///< Of the command.
    std::set<std::string> leftPrograms; ///< The names of the processes that were killed after the host.
};

/// Runs a host until it ends or there is a cause to stop it. It knows nothing of DPUs. For the loop's thread.
class HostSupervisor {
public:
    explicit HostSupervisor(RunLoop& loop);

    /// Runs the loop meanwhile, and returns once none of the host's processes is left. `timeout` is in seconds. Throws
    /// HostCannotStart.
    RunEnding run(const HostCommand& command, std::optional<double> timeout);
    /// The first cause counts, unless the host has ended by itself. Any thread may call it, and then wakes the loop.
    void stop(RunEnding::Cause cause) noexcept;

private:
    RunEnding::Cause awaitEnd(std::optional<double> timeout);
    /// Of the orphans that have ended.
    void reap();
    void letTidyUp();
    void awaitStragglers();
    void waitBriefly(const std::function<bool()>& done);

    RunLoop& loop_;
    RaisedFileLimit fileLimit_; ///< Record sources need many descriptors; the host gets the limit as it was.
    CaughtSignals childEnded_;
    asio::steady_timer timeout_;
    asio::steady_timer grace_;
    std::optional<HostProcess> host_;
    std::atomic<bool> hostEnded_ = false;
    bool graceIsOver_ = false;
    std::atomic<RunEnding::Cause> cause_ = RunEnding::Cause::HostEnded; ///< Until there is another.
};

} // namespace dpucheck::live
