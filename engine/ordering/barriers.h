#pragma once

#include "engine/state/tasklet.h"

#include <map>

namespace dpucheck::engine {

/// Who meets at each barrier, named by its address. It goes by what the runtime does, not by its private data.
class Barriers {
public:
    struct Arrival {
        int tasklet = 0;
        Stamp stamp;
    };

    void startLaunch() { barriers_.clear(); }
    void forgetOrdering() {
        for (auto& [address, rounds] : barriers_)
            for (std::vector<Arrival>* round : {&rounds.waiting, &rounds.last})
                for (Arrival& arrival : *round)
                    arrival.stamp.epoch = 0;
    }

    /// Call before the tasklet follows the barrier's lock. Returns one of the last round's in whose place it might as
    /// well have come.
    std::optional<Arrival> arrive(Address barrier, const Tasklet& tasklet, Site site) {
        Rounds& rounds = barriers_[barrier];
        if (std::ranges::count(rounds.waiting, tasklet.id, &Arrival::tasklet) == 0)
            rounds.waiting.push_back({tasklet.id, {tasklet.epoch, site}});
        const auto rival = std::ranges::find_if(
            rounds.last, [&](const Arrival& one) { return !tasklet.clock.follows(one.stamp.epoch); });
        return rival == rounds.last.end() ? std::nullopt : std::optional(*rival);
    }
    /// The tasklet wakes another, which ends the round if it was the last to come.
    void wake(Address barrier, const Tasklet& tasklet) {
        Rounds& rounds = barriers_[barrier];
        if (rounds.waiting.empty() || rounds.waiting.back().tasklet != tasklet.id)
            return;
        rounds.last.swap(rounds.waiting);
        rounds.waiting.clear();
    }
    /// It returns. If nobody has ended its round, the barrier counts only one.
    void leave(Address barrier, const Tasklet& tasklet) {
        Rounds& rounds = barriers_[barrier];
        if (const auto own = std::ranges::find(rounds.waiting, tasklet.id, &Arrival::tasklet);
            own != rounds.waiting.end()) {
            rounds.last = {*own};
            rounds.waiting.erase(own);
        }
    }
    std::uint32_t waiting(Address barrier) const { return barriers_.at(barrier).waiting.size(); }
    /// 0 until it has opened.
    std::uint32_t count(Address barrier) const { return barriers_.at(barrier).last.size(); }

private:
    struct Rounds {
        std::vector<Arrival> waiting, last;
    };

    std::map<Address, Rounds> barriers_;
};

} // namespace dpucheck::engine
