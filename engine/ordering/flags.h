#pragma once

#include "engine/events.h"
#include "engine/state/tasklet.h"

#include <map>

namespace dpucheck::engine {

/// The ordering that flags give: whoever loads such a word follows all who stored to it.
class Flags {
public:
    void forgetOrdering() { words_.clear(); }
    /// The bytes are handed out anew.
    void forget(const Span& span) {
        words_.erase(words_.lower_bound(span.begin / 4), words_.lower_bound(span.end / 4));
    }

    void notePolled(const Span& bytes) { words_[bytes.begin / 4].polled |= maskOf(bytes); }
    bool isPolled(const Span& bytes) const {
        const auto found = words_.find(bytes.begin / 4);
        return found != words_.end() && (found->second.polled & maskOf(bytes)) != 0;
    }
    void acquire(Tasklet& tasklet, Address address) { tasklet.clock.join(words_[address / 4].clock); }
    /// The tasklet must tick afterwards.
    void release(const Tasklet& tasklet, Address address) { words_[address / 4].clock.join(tasklet.clock); }

    /// Keeps a race on volatile bytes until it is known whether anyone polls them.
    void hold(const RaceEvent& race, const Moment& moment) {
        constexpr std::size_t kMostHeld = 1024;
        if (held_.size() < kMostHeld)
            held_.try_emplace({race.site, race.other, race.address, race.lostUpdate, race.sameValue}, race, moment);
    }
    auto takeHeld() { return std::exchange(held_, {}); }

private:
    struct Word {
        Clock clock;
        unsigned polled = 0; ///< Bytes.
    };

    static unsigned maskOf(const Span& bytes) { return ((1U << (bytes.end - bytes.begin)) - 1) << bytes.begin % 4; }

    std::map<Address, Word> words_;
    std::map<std::tuple<Site, Site, Address, bool, bool>, std::pair<RaceEvent, Moment>> held_;
};

} // namespace dpucheck::engine
