#pragma once

#include "engine/events.h"
#include "engine/ordering/clock.h"

#include <map>
#include <utility>

namespace dpucheck::engine {

/// The races that may be meant. Only the whole launch shows whether a flag is polled, or a read validated.
class HeldRaces {
public:
    struct Held {
        RaceEvent race;
        Stamp write;
        Moment moment;
    };

    void add(const Held& held) {
        constexpr std::size_t kMostHeld = 1024;
        const RaceEvent& race = held.race;
        if (held_.size() < kMostHeld)
            held_.try_emplace({race.site, race.other, race.address, race.lostUpdate, race.sameValue}, held);
    }
    auto take() { return std::exchange(held_, {}); }

private:
    std::map<std::tuple<Site, Site, Address, bool, bool>, Held> held_;
};

} // namespace dpucheck::engine
