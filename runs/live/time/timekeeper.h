#pragma once

#include "dpu/costs.h"
#include "live/builtin/live_host.h"
#include "live/builtin/programs.h"
#include "live/time/program_costs.h"
#include "simulator/time/activity_log.h"

namespace dpucheck::live {

/// Adds up the time of a run, in memory that does not grow with its launches. Thread-safe.
class Timekeeper {
public:
    /// A launch of the host's: its process, and its number there.
    using LaunchId = std::pair<const LiveHost::Process*, std::uint32_t>;

    Timekeeper(check::Checker& checker, LiveHost& host) : checker_(checker), host_(host) {}

    void beginLaunch(LaunchId id, engine::SharedStack call, std::uint32_t dpus);
    /// One of its DPUs has ended; without a `program`, it never started. The last one tells the host's check.
    void endOnDpu(LaunchId id, const std::string& dpu, const LoadedProgram* program, const simulator::LaunchTime& time);
    /// Of launches that took so many cycles on one DPU.
    void addAccounts(const LoadedProgram& program, const simulator::Accounts& accounts, std::uint64_t cycles);
    /// `firstDpu` is the id of its first.
    void addCopy(const engine::SharedStack& call, dpu::Transfer kind, const engine::HostCallEvent& copy,
                 std::uint32_t firstDpu);
    /// For when no other thread is left. Gives the host's check the totals, and the events on them. `log` may be null.
    void finish(const simulator::ActivityLog* log, const std::string& loggedDpu);

private:
    struct Launch {
        engine::SharedStack call;
        std::size_t index = 0;
        std::uint32_t expected = 0, ran = 0;
        std::uint64_t cyclesOfAll = 0;
        simulator::LaunchTime slowest;
        std::string slowestDpu;
        const LoadedProgram* program = nullptr;
    };
    /// What one call in the host's source has cost, in seconds.
    struct Call {
        std::uint64_t calls = 0, bytes = 0;
        std::uint32_t dpus = 0;
        double seconds = 0, gain = 0;
        bool launches = false;
        /// Its latest copies, if they went to one DPU after another.
        struct {
            dpu::Transfer kind = dpu::Transfer::ToDpus;
            std::uint32_t dpus = 0, lastDpu = 0;
            std::uint64_t longest = 0;
            double seconds = 0;
        } series;

        void endSeries();
    };

    void close(LaunchId id, const Launch& launch);

    check::Checker& checker_;
    LiveHost& host_;
    std::mutex mutex_;
    rules::RunTime time_;
    std::size_t begun_ = 0;
    std::map<LaunchId, Launch> open_;
    std::map<std::uint32_t, std::pair<const LoadedProgram*, ProgramCosts>> programs_; ///< By their numbers.
    std::map<engine::HostStack, Call> calls_;
};

} // namespace dpucheck::live
