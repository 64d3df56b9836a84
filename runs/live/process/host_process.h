#pragma once

#include "base/error.h"
#include "live/process/host_command.h"

#include <csignal>
#include <optional>
#include <set>
#include <sys/resource.h>

namespace dpucheck::live {

/// Whether this process started it, directly or not.
bool isOurDescendant(pid_t pid);
/// Its command line, with its rank under MPI. Empty for the process that we started, and for one that is gone.
std::string commandOfDescendant(pid_t pid);

/// "was killed by signal 11 (Segmentation fault)".
std::string deathBy(int signal);

/// Lets this process open as many files as it may, while it exists.
class RaisedFileLimit {
public:
    RaisedFileLimit();
    ~RaisedFileLimit() { restore(); }
    RaisedFileLimit(const RaisedFileLimit&) = delete;
    RaisedFileLimit& operator=(const RaisedFileLimit&) = delete;

    void restore() const { setrlimit(RLIMIT_NOFILE, &original_); }

private:
    rlimit original_{};
};

struct HostCannotStart : base::Error {
    using Error::Error;
};

/// A host program and all that it starts. None of them outlives this object. Its standard output is our standard error.
class HostProcess {
public:
    /// Throws Error; HostCannotStart if the cause is with the host.
    HostProcess(const HostCommand& command, const RaisedFileLimit& limit);
    ~HostProcess();
    HostProcess(const HostProcess&) = delete;
    HostProcess& operator=(const HostProcess&) = delete;

    pid_t pid() const { return pid_; }
    bool ended();
    /// How a host that has ended failed, as in "exited with status 3"; empty if it did not.
    std::string failure() const;
    /// A signal ended it.
    bool hasCrashed() const;
    void askToEnd() const;
    bool hasLeftProcesses() const;
    /// Returns the names of the programs that were left to kill.
    std::set<std::string> killAll();

private:
    pid_t pid_ = 0; ///< Not reaped before `killAll`, so that it names no other process or group.
    std::optional<siginfo_t> end_;
    std::set<pid_t> strangers_; ///< Children that this process had before.
};

} // namespace dpucheck::live
