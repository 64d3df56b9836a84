#include "rules/fields/host_trail.h"

namespace dpucheck::rules {

void HostTrail::noteCall(const HostLine& line, bool isLaunch) {
    call_ = line;
    if (isLaunch)
        launch_ = line;
}

void HostTrail::noteSent(const dpu::Span& span) {
    copies_.erase(copies_.lower_bound({span.space, span.begin}), copies_.lower_bound({span.space, span.end}));
    // A loop that sends piece after piece takes one entry.
    const HostLine* before = copyBefore(span.space, 0, span.begin);
    constexpr std::size_t kMostCopies = 256;
    if (call_.line != 0 && (copies_.size() < kMostCopies || !before || *before != call_))
        copies_.emplace(std::pair(span.space, span.begin), call_);
}

const HostLine* HostTrail::copyBefore(dpu::Space space, dpu::Address floor, dpu::Address address) const {
    auto found = copies_.upper_bound({space, address});
    if (found == copies_.begin() || (--found)->first < std::pair<dpu::Space, std::int64_t>(space, floor))
        return nullptr;
    return &found->second;
}

} // namespace dpucheck::rules
