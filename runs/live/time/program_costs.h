#pragma once

#include "engine/host_events.h"
#include "engine/program/program.h"
#include "rules/findings/run_time.h"
#include "simulator/time/accounts.h"

namespace dpucheck::live {

engine::Bound boundOf(const simulator::LaunchTime& launch);

/// What one program has cost on all DPUs, line by line, and what changes to it could gain.
class ProgramCosts {
public:
    using Take = std::function<void(const engine::HostStack& line, engine::CostEvent cost)>;

    void add(const simulator::Accounts& accounts, std::uint64_t cycles);
    /// The slowest DPU of a launch has run it.
    void addLaunch(const simulator::LaunchTime& slowest);
    /// Adds its lines and functions to `time`, and shows `take` the events of each line, without the run's totals.
    void report(const engine::Program& program, rules::RunTime& time, const Take& take) const;

private:
    struct Line;
    /// What some launches could gain by one change, and how many workers the one with the most had.
    struct Slack {
        std::uint64_t cycles = 0, largest = 0;
        std::uint32_t workers = 0;
    };

    std::map<rules::RunTime::Place, Line> linesOf(const engine::Program& program, rules::RunTime& time) const;
    std::uint64_t gainOfLargerDmas(const Line& line, std::uint64_t allRunning) const;

    simulator::Accounts accounts_;
    std::uint64_t cyclesOfAll_ = 0;
    simulator::LaunchTime slowest_; ///< The sums over all launches.
    Slack fewTasklets_, imbalance_, locks_;
};

} // namespace dpucheck::live
