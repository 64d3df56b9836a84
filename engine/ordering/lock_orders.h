#pragma once

#include "engine/ordering/locks.h"

#include <set>

namespace dpucheck::engine {

/// Finds rings of tasklets, each of which waited for one mutex while it held the next one's. They need not have done so
/// at once: it is enough that no common mutex, barrier, semaphore or flag kept them apart.
class LockOrders {
public:
    struct Nesting {
        LockId outer = kNoLock, inner = kNoLock;
        int tasklet = 0;
        std::vector<LockId> held; ///< Sorted.
        Site outerSite = kNoSite, innerSite = kNoSite;
        Epoch epoch = 0;
        Clock phase;
        Moment moment;
    };
    using Ring = std::vector<Nesting>;

    void startLaunch() { *this = {}; }
    /// The tasklet has just been ordered after others by something other than a mutex.
    void notePhase(const Tasklet& tasklet) { tasklets_[tasklet.id].phase = tasklet.clock; }
    /// It holds a semaphore, which may admit too few for a ring; or it has given one back.
    void noteSemaphore(const Tasklet& tasklet, bool takes) { tasklets_[tasklet.id].isAdmitted = takes; }
    bool holdsAny(const Tasklet& tasklet) const { return !tasklets_[tasklet.id].held.empty(); }
    /// All that there is to taking one while it holds no other.
    void hold(const Tasklet& tasklet, LockId id, Site site) { tasklets_[tasklet.id].held.push_back({id, site, 0}); }
    void take(const Tasklet& tasklet, LockId id, Site site, bool tried, const Moment& moment) {
        hold(tasklet, id, site);
        if (tasklets_[tasklet.id].held.size() > 1)
            nest(tasklet, tried, moment);
    }
    void give(int holder, LockId id, bool isHandedOver) {
        if (std::vector<Held>& held = tasklets_[holder].held; held.size() == 1 && held[0].id == id)
            held.pop_back();
        else
            std::erase_if(held, [&](const Held& one) { return one.id == id; });
        if (isHandedOver)
            handedOver_.insert(id);
    }
    /// Less those with a mutex that one tasklet took and another released, which is no mere lock.
    std::vector<Ring> rings() const;

private:
    struct Held {
        LockId id;
        Site site;
        std::uint64_t takenUnder; ///< The mutexes that were held then, modulo 64.
    };
    struct Own {
        std::vector<Held> held;
        Clock phase;
        bool isAdmitted = false;
    };

    void nest(const Tasklet& tasklet, bool tried, const Moment& moment);
    bool closeRing(std::vector<const Nesting*>& chain, unsigned& budget);

    std::array<Own, kMaxTasklets> tasklets_;
    /// The latest of each kind, by `outer`, `inner`, `tasklet` and `held`.
    std::map<std::tuple<LockId, LockId, int, std::vector<LockId>>, Nesting> nestings_;
    std::map<std::set<Site>, Ring> rings_;
    std::set<LockId> handedOver_;
};

} // namespace dpucheck::engine
