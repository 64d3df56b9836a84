#include "live/builtin/live_host.h"

#include "live/problems.h"

namespace dpucheck::live {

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
    if (KeptTraces* kept = context_.kept) {
        for (const engine::HostLine& frame : stack.frames)
            kept->keepHostSource(frame);
        writer_.write(kept->calls().writer(), stack, call);
    }
    if (check_->judge(stack, call) && context_.watch.wantsFindings())
        context_.watch.addFindings(check_->report().findings);
}

void LiveHost::addTo(RunTally& tally) {
    tally.hadRefusal |= hadRefusal_;
    tally.report.absorb(check_->report());
    tally.report.absorb({.problems = problems_});
}

} // namespace dpucheck::live
