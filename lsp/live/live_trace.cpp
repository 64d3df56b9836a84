#include "live/live_trace.h"

#include "check/cut_short.h"

#include <algorithm>

namespace dpucheck::live {

void LiveTrace::feed(std::span<const std::byte> bytes) {
    // Named as if it were in the working folder: the private one is gone by the time anyone reads the report.
    if (!check_)
        check_ = checker_.start(std::filesystem::absolute(name_));
    check_->feed(bytes);
    spun_ |= check_->standing() == check::TraceCheck::Standing::Spinning;
    if (kept_ && !copy_)
        copy_ = &kept_->writerOf(name_);
    if (copy_)
        copy_->write(bytes);
}

bool LiveTrace::endsRun() const {
    return spun_ || (check_ && check_->standing() == check::TraceCheck::Standing::OverLimit);
}

void LiveTrace::addTo(RunTally& tally) {
    if (!check_)
        return;
    rules::Report report = check_->report();
    const auto isError = [](const rules::Finding& finding) { return finding.severity == rules::Severity::Error; };
    ++tally.traces;
    tally.spinning |= spun_;
    tally.deadlockShown |= spun_ && check::showsDeadlock(report);
    tally.abortShown |=
        check_->standing() == check::TraceCheck::Standing::Aborted && std::ranges::any_of(report.findings, isError);
    tally.overLimit |= check_->standing() == check::TraceCheck::Standing::OverLimit;
    tally.report.absorb(std::move(report));
    check_.reset();
}

} // namespace dpucheck::live
