#include "live/builtin/live_host.h"

#include "live/problems.h"
#include "live/process/host_process.h"

namespace dpucheck::live {

std::shared_ptr<LiveHost::Process> LiveHost::processOf(pid_t process) {
    const std::lock_guard lock(mutex_);
    std::erase_if(processes_, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<Process> known = processes_[process].lock();
    if (!known) {
        processes_[process] = known = std::make_shared<Process>();
        known->command = commandOfDescendant(process);
    }
    return known;
}

void LiveHost::notePending(Thread thread, engine::SharedStack stack, const engine::HostCallEvent& call) {
    const std::lock_guard lock(mutex_);
    if (stack)
        pending_.insert_or_assign(thread, std::pair(std::move(stack), call));
    else
        pending_.erase(thread);
}

void LiveHost::noteLack(std::string function) {
    constexpr std::size_t kMostFunctions = 16;
    const std::lock_guard lock(mutex_);
    if (lacked_.size() < kMostFunctions)
        lacked_.insert(std::move(function));
}

void LiveHost::noteStop() {
    for (auto& [thread, pending] : std::exchange(pending_, {})) {
        pending.second.isPending = true;
        note(*pending.first, pending.second);
    }
}

void LiveHost::note(const engine::HostStack& stack, const engine::HostCallEvent& call) {
    using Refusal = engine::HostCallEvent::Refusal;
    const std::lock_guard lock(mutex_);
    const bool isRefused = call.refusal != Refusal::None && call.refusal != Refusal::NoLog;
    hadRefusal_ |= isRefused;
    if (!context_.launched.empty()) { // The host is our own, so there is nothing to judge.
        if (isRefused)
            problems_.push_back(problem::cannotLaunch(context_.launched, call.reason));
        return;
    }
    keepAndJudge(stack, call);
}

void LiveHost::noteCost(const engine::HostStack& stack, const engine::CostEvent& cost) {
    const std::lock_guard lock(mutex_);
    keepAndJudge(stack, cost);
}

void LiveHost::setTime(rules::RunTime time) {
    if (context_.kept)
        context_.kept->keepTime(time);
    if (!context_.checker.options().timeline)
        time.timeline.clear();
    check_->setTime(std::move(time));
}

void LiveHost::keepAndJudge(const engine::HostStack& stack, const engine::Event& event) {
    if (context_.kept)
        context_.kept->keepCall(stack, event);
    if (check_->judge(stack, event) && event.kind < engine::EventKind::Cost && context_.watch.wantsFindings())
        context_.watch.addFindings(check_->report().findings);
}

void LiveHost::addTo(RunTally& tally) {
    tally.hadRefusal |= hadRefusal_;
    tally.report.absorb(check_->report());
    tally.report.absorb({.problems = problems_});
}

} // namespace dpucheck::live
