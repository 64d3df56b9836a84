#include "live/run_watch.h"

#include <utility>

namespace dpucheck::live {

void RunWatch::beginSchedule(std::optional<std::uint64_t> seed) {
    const std::lock_guard lock(mutex_);
    seed_ = seed;
    dpus_ = 0;
    launch_ = 0;
}

void RunWatch::addWork(std::uint64_t instructions, std::uint32_t launch) {
    instructions_ += instructions;
    for (std::uint32_t known = launch_; known < launch && !launch_.compare_exchange_weak(known, launch);) {
    }
}

void RunWatch::addFindings(std::span<const rules::Finding> findings) {
    const std::lock_guard lock(mutex_);
    for (const rules::Finding& finding : findings) {
        // That a schedule is to blame is known only once it has been repeated.
        if (finding.isAdvice || finding.count < finding.minCount || finding.event == engine::EventKind::Rerun)
            continue;
        if (stopsOnError_ && finding.severity == rules::Severity::Error)
            stopped_ = true;
        if (seen_.emplace(finding.location, finding.fingerprint).second)
            fresh_.emplace_back(finding).first.seed = seed_;
    }
}

RunProgress RunWatch::progress() const {
    const std::lock_guard lock(mutex_);
    return {seed_, dpus_, launch_, instructions_, seen_.size()};
}

std::vector<rules::Finding> RunWatch::takeFresh() {
    const std::lock_guard lock(mutex_);
    return std::exchange(fresh_, {});
}

} // namespace dpucheck::live
