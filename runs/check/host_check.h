#pragma once

#include "check/program_finder.h"
#include "rules/judge/docket.h"

namespace dpucheck::check {

/// Judges what a host does, and what a run costs. Each stack stands as a small program whose instructions are its
/// frames, so that rules, suppressions and comments go by the host's files and functions as they do by a DPU program's.
class HostCheck {
public:
    /// `options` and `finder` must outlive it. `kept` may be null.
    HostCheck(const CheckOptions& options, ProgramFinder& finder, std::shared_ptr<const adapters::KeptSources> kept);
    ~HostCheck();

    /// Returns whether the report has gained a finding.
    bool judge(const engine::HostStack& stack, const engine::Event& event);
    /// Its files are named as they were recorded.
    void setTime(rules::RunTime time) { time_ = std::move(time); }
    rules::Report report() const;

private:
    class Caller;
    /// A run has a Caller for each line that costs time, so they share these.
    using Dockets = std::map<const rules::Config*, std::shared_ptr<const rules::Docket>>;

    Caller& callerOf(engine::HostStack stack);

    const CheckOptions& options_;
    ProgramFinder& finder_;
    std::shared_ptr<const adapters::KeptSources> kept_;
    Dockets dockets_;
    std::map<engine::HostStack, std::unique_ptr<Caller>> callers_;
    rules::RunTime time_;
    std::uint64_t events_ = 0;
};

} // namespace dpucheck::check
