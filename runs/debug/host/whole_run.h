#pragma once

#include "check/find_traces.h"
#include "check/kept_run.h"
#include "debug/time/timeline.h"

namespace dpucheck::debug {

/// The DPUs of a run under one schedule, and the host's calls if it has kept them. No DPU is played until it is opened.
/// Throws Error.
class WholeRun {
public:
    struct Call {
        std::uint32_t number = 0;
        engine::HostCallEvent::Action action = engine::HostCallEvent::Action::Other;
        std::uint32_t launches = 0; ///< As in its event.
        const std::string* function = nullptr;
        const engine::HostStack* stack = nullptr;
    };
    struct Dpu {
        std::string name;
        std::filesystem::path trace;
    };
    /// What is known of a DPU without opening it.
    struct Summary {
        std::optional<std::size_t> findings;
        std::optional<double> seconds;
    };

    /// Of several schedules it takes the run's own.
    WholeRun(const check::TraceList& list, std::shared_ptr<const rules::Config> config, check::CheckOptions options);
    WholeRun(const WholeRun&) = delete;
    WholeRun& operator=(const WholeRun&) = delete;

    const std::vector<Dpu>& dpus() const { return dpus_; }
    /// The first of the traces that were named, and how many others were.
    const Dpu& first() const { return dpus_[first_]; }
    std::size_t othersNamed() const { return othersNamed_; }
    const Dpu& dpuNamed(std::string_view name) const;
    /// By DPU.
    std::vector<Summary> summaries() const;
    /// Throws unless some instruction can be replayed. If it is stopped, the run ends as far as it came.
    std::unique_ptr<Timeline> open(const Dpu& dpu, const std::stop_token& stop = {}) const;

    /// By their numbers; empty if the run has not kept them.
    const std::vector<Call>& calls() const { return calls_; }
    /// Null if there is none.
    const Call* callAtOrAfter(std::uint32_t number) const;
    const Call* callBefore(std::uint32_t number) const;
    /// With the text that the file had in the run.
    rules::Location locate(const engine::HostLine& line) const;
    /// As their debug information names them.
    const std::set<std::string>& hostFiles() const { return hostFiles_; }

private:
    void readCalls(const std::filesystem::path& file);

    std::shared_ptr<const rules::Config> config_;
    check::CheckOptions options_;
    check::ProgramFinder finder_;
    std::shared_ptr<const check::KeptRun> kept_;
    std::optional<std::uint64_t> seed_;
    std::vector<Dpu> dpus_;
    std::size_t first_ = 0, othersNamed_ = 0;
    std::vector<Call> calls_;
    std::set<engine::HostStack> stacks_;
    std::set<std::string> functions_, hostFiles_;
    rules::RunTime time_;
};

} // namespace dpucheck::debug
