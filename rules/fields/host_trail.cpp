#include "rules/fields/host_trail.h"

namespace dpucheck::rules {

void HostTrail::noteLaunch(std::uint32_t number) {
    launch_ = call_;
    launchNumber_ = number;
}

void HostTrail::noteSent(const dpu::Span& span) {
    constexpr std::size_t kMostCopies = 256;
    const auto after =
        copies_.erase(copies_.lower_bound({span.space, span.begin}), copies_.lower_bound({span.space, span.end}));
    // A loop that sends piece after piece takes one entry.
    Copy* before = after != copies_.begin() ? &std::prev(after)->second : nullptr;
    if (before && before->span.space == span.space && before->stack == call_ &&
        (before->span.end == span.begin || copies_.size() >= kMostCopies))
        before->span.end = span.end;
    else if (!span.empty())
        copies_.emplace(std::pair(span.space, span.begin), Copy{span, call_});
}

std::pair<const HostTrail::Copy*, const HostTrail::Copy*> HostTrail::copiesAround(const dpu::Span& room,
                                                                                  dpu::Address address) const {
    const auto inRoom = [&](const Copy& copy) { return copy.span.overlaps(room) ? &copy : nullptr; };
    const auto next = copies_.upper_bound({room.space, address});
    const Copy* before = next != copies_.begin() ? inRoom(std::prev(next)->second) : nullptr;
    const Copy* after = next != copies_.end() ? inRoom(next->second) : nullptr;
    return {before, after};
}

} // namespace dpucheck::rules
