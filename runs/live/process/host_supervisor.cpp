#include "live/process/host_supervisor.h"

#include <sys/wait.h>
#include <thread>

namespace dpucheck::live {
namespace {

constexpr std::chrono::milliseconds kTimeToTidyUp{500};

} // namespace

HostSupervisor::HostSupervisor(RunLoop& loop)
    : loop_(loop), childEnded_(loop.context(), {SIGCHLD}, [this](int) { reap(); }), timeout_(loop.context()),
      grace_(loop.context()) {}

RunEnding HostSupervisor::run(const HostCommand& command, std::optional<double> timeout) {
    host_.emplace(command, fileLimit_);
    std::jthread watcher;
    try {
        // The wait for the host has no limit, so it must not hang on one signal, which a sanitizer's runtime can lose.
        watcher = std::jthread([this, pid = host_->pid()] {
            siginfo_t end{};
            TEMP_FAILURE_RETRY(waitid(P_PID, pid, &end, WEXITED | WNOWAIT));
            hostEnded_ = true;
            loop_.wake();
        });
        RunEnding ending{.cause = awaitEnd(timeout), .pid = host_->pid()};
        if (ending.cause == RunEnding::Cause::HostEnded) {
            ending.hostFailure = host_->failure();
            ending.hostCrashed = host_->hasCrashed();
            awaitStragglers();
        } else {
            letTidyUp();
        }
        ending.leftPrograms = host_->killAll();
        host_.reset();
        return ending;
    } catch (...) {
        host_.reset(); // Before the sources go, which it may be writing to.
        throw;
    }
}

void HostSupervisor::stop(RunEnding::Cause cause) noexcept {
    RunEnding::Cause none = RunEnding::Cause::HostEnded;
    cause_.compare_exchange_strong(none, cause);
}

RunEnding::Cause HostSupervisor::awaitEnd(std::optional<double> timeout) {
    if (timeout) {
        const std::chrono::duration<double> seconds(*timeout);
        timeout_.expires_after(std::chrono::ceil<asio::steady_timer::duration>(seconds));
        timeout_.async_wait([this](std::error_code error) {
            if (!error)
                stop(RunEnding::Cause::TimedOut);
        });
    }
    loop_.runUntil([this] { return loop_.interruption() || hostEnded_ || cause_ != RunEnding::Cause::HostEnded; });
    if (loop_.interruption())
        return RunEnding::Cause::Interrupted;
    return host_->ended() ? RunEnding::Cause::HostEnded : cause_.load();
}

void HostSupervisor::reap() {
    if (host_)
        host_->ended();
}

void HostSupervisor::letTidyUp() {
    host_->askToEnd();
    waitBriefly([this] { return hostEnded_.load(); });
}

/// Such as a filter of its output, which ends a moment later.
void HostSupervisor::awaitStragglers() {
    waitBriefly([this] { return !host_->hasLeftProcesses(); });
}

void HostSupervisor::waitBriefly(const std::function<bool()>& done) {
    if (done())
        return;
    grace_.expires_after(kTimeToTidyUp);
    grace_.async_wait([this](std::error_code error) {
        if (!error)
            graceIsOver_ = true;
    });
    loop_.runUntil([&] { return done() || graceIsOver_; });
}

} // namespace dpucheck::live
