#pragma once

#include "check/host_check.h"
#include "live/record_source.h"

namespace dpucheck::live {

/// What the host does, on its way to the check and to the kept copy. Thread-safe.
class LiveHost {
public:
    explicit LiveHost(const SourceContext& context) : context_(context), check_(context.checker.startHost()) {}

    /// One of the host's processes.
    struct Process {
        std::string command; ///< As in a HostStack.
        std::atomic<std::uint32_t> launches = 0;
    };
    /// The same for all connections of a process.
    std::shared_ptr<Process> processOf(pid_t process);

    std::uint32_t numberCall() { return ++calls_; }
    /// Throws Error if the copy cannot be written.
    void note(const engine::HostStack& stack, const engine::HostCallEvent& call);
    void noteCost(const engine::HostStack& stack, const engine::CostEvent& cost);
    using Thread = std::pair<const Process*, std::uint64_t>;
    /// The thread is in this call from now on; with no stack, in none.
    void notePending(Thread thread, engine::SharedStack stack, const engine::HostCallEvent& call);
    void noteLack(std::string function);

    // For when no other thread is left.
    void noteStop();
    void setTime(rules::RunTime time);
    const std::set<std::string>& lackedFunctions() const { return lacked_; }
    void addTo(RunTally& tally);

private:
    void keepAndJudge(const engine::HostStack& stack, const engine::Event& event);

    SourceContext context_;
    std::mutex mutex_;
    std::unique_ptr<check::HostCheck> check_;
    std::atomic<std::uint32_t> calls_ = 0;
    std::map<pid_t, std::weak_ptr<Process>> processes_;
    std::map<Thread, std::pair<engine::SharedStack, engine::HostCallEvent>> pending_;
    std::set<std::string> lacked_;
    bool hadRefusal_ = false;
    std::vector<rules::Problem> problems_;
};

} // namespace dpucheck::live
