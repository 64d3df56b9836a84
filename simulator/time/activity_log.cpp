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

void ActivityLog::note(unsigned track, State state, Ticks end) {
    constexpr std::size_t kMostStretches = 400;
    Track& own = tracks_[track];
    const Ticks begin = own.empty() ? 0 : own.back().end;
    if (end <= begin)
        return;
    // In a long run nearly all are short enough to join the last.
    if (end - begin < grains_[track] && begin - own.back().begin < grains_[track]) {
        own.back().end = end;
        own.back().spent[state] += end - begin;
        return;
    }
    Stretch stretch{begin, end};
    stretch.spent[state] = stretch.end - stretch.begin;
    append(own, stretch, grains_[track]);
    while (own.size() > kMostStretches) {
        grains_[track] = std::max<Ticks>(2 * grains_[track], end / kMostStretches);
        Track coarse;
        for (const Stretch& fine : own)
            append(coarse, fine, grains_[track]);
        own = std::move(coarse);
    }
}

} // namespace dpucheck::simulator
