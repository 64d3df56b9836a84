#include "engine/ordering/lock_orders.h"

namespace dpucheck::engine {
namespace {

constexpr std::size_t kMostNestings = 4096, kMostRings = 64, kMostHeld = 8;
constexpr unsigned kSearchBudget = 512;

bool mayCoincide(const LockOrders::Nesting& one, const LockOrders::Nesting& other) {
    return one.tasklet != other.tasklet && !one.phase.follows(other.epoch) && !other.phase.follows(one.epoch) &&
           std::ranges::find_first_of(one.held, other.held) == one.held.end();
}

} // namespace

void LockOrders::nest(const Tasklet& tasklet, bool tried, const Moment& moment) {
    Own& own = tasklets_[tasklet.id];
    if (own.held.size() > kMostHeld)
        return;
    Held& inner = own.held.back();
    const std::span<const Held> outers(own.held.data(), own.held.size() - 1);
    std::vector<LockId> held;
    for (const Held& outer : outers) {
        inner.takenUnder |= 1ULL << outer.id % 64;
        held.push_back(outer.id);
    }
    std::ranges::sort(held);
    for (const Held& outer : outers) {
        // Coming back for the mutex under which the outer one was taken is how a readers' lock works.
        if (tried || own.isAdmitted || (outer.takenUnder >> inner.id % 64 & 1) != 0 ||
            nestings_.size() == kMostNestings)
            continue;
        const auto [entry, isNew] = nestings_.try_emplace({outer.id, inner.id, tasklet.id, held});
        Nesting& nesting = entry->second;
        if (!isNew && nesting.phase.latest == own.phase.latest) {
            nesting.epoch = tasklet.epoch;
            continue;
        }
        nesting = {outer.id, inner.id, tasklet.id, held, outer.site, inner.site, tasklet.epoch, own.phase, moment};
        std::vector<const Nesting*> chain{&nesting};
        unsigned budget = kSearchBudget;
        if (rings_.size() == kMostRings || !closeRing(chain, budget))
            continue;
        Ring ring;
        std::set<Site> sites;
        for (const Nesting* link : chain)
            sites.insert(ring.emplace_back(*link).innerSite);
        rings_.try_emplace(std::move(sites), std::move(ring));
    }
}

bool LockOrders::closeRing(std::vector<const Nesting*>& chain, unsigned& budget) {
    const LockId wanted = chain.back()->inner;
    for (auto at = nestings_.lower_bound({wanted, 0, 0, {}});
         at != nestings_.end() && at->second.outer == wanted && budget != 0; ++at) {
        --budget;
        if (!std::ranges::all_of(chain, [&](const Nesting* link) { return mayCoincide(*link, at->second); }))
            continue;
        chain.push_back(&at->second);
        if (at->second.inner == chain.front()->outer || closeRing(chain, budget))
            return true;
        chain.pop_back();
    }
    return false;
}

std::vector<LockOrders::Ring> LockOrders::rings() const {
    std::vector<Ring> found;
    for (const auto& [sites, ring] : rings_)
        if (std::ranges::none_of(ring, [&](const Nesting& link) { return handedOver_.contains(link.outer); }))
            found.push_back(ring);
    return found;
}

} // namespace dpucheck::engine
