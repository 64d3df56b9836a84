#include "simulator/time/activity_log.h"

namespace dpucheck::simulator {

void ActivityLog::append(Track& track, const Stretch& stretch, Ticks grain) {
    const auto length = [](const Stretch& one) { return one.end - one.begin; };
    const auto soleState = [&](const Stretch& one) {
        return std::ranges::find(one.spent, length(one)) - one.spent.begin();
    };
    Stretch* last = track.empty() ? nullptr : &track.back();
    const bool goesOn = last && soleState(stretch) <= kIdle && soleState(*last) == soleState(stretch);
    if (!goesOn && (!last || length(*last) >= grain || length(stretch) >= grain))
        return track.push_back(stretch);
    last->end = stretch.end;
    for (std::size_t state = 0; state < stretch.spent.size(); ++state)
        last->spent[state] += stretch.spent[state];
}

void ActivityLog::noteApart(unsigned track, State state, Ticks end) {
    constexpr std::size_t kMostStretches = 400;
    Track& own = tracks_[track];
    const Ticks begin = own.empty() ? 0 : own.back().end;
    if (end <= begin)
        return;
    own.reserve(kMostStretches + 1);
    Stretch stretch{begin, end};
    stretch.spent[state] = stretch.end - stretch.begin;
    append(own, stretch, grains_[track]);
    while (own.size() > kMostStretches) {
        grains_[track] = std::max<Ticks>(2 * grains_[track], end / kMostStretches);
        spare_.clear();
        for (const Stretch& fine : own)
            append(spare_, fine, grains_[track]);
        own = spare_;
    }
}

} // namespace dpucheck::simulator
