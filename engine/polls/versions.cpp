#include "engine/polls/versions.h"

#include <set>

namespace dpucheck::engine {

void Versions::forgetOrdering() {
    const auto backdate = [](std::span<Epoch> stores) {
        for (Epoch& store : stores)
            store = std::min(store, 1);
    };
    backdate(firstStores_);
    for (auto& [flag, counter] : counters_)
        backdate(counter.firstStores);
}

void Versions::noteLook(const Tasklet& tasklet, const Span& flag, const Prospect& prospect) {
    Counter& counter = counters_[{flag.space, flag.begin}];
    counter.lookers |= tasklet.bit;
    if (prospect.maySpin && !prospect.meetsConstant) {
        counter.awaiters |= tasklet.bit;
    } else if (prospect.isRechecked || prospect.meetsOtherFlag) {
        (prospect.isRechecked ? counter.recheckers : counter.comparers) |= tasklet.bit;
        comparers_ |= tasklet.bit;
    }
}

void Versions::noteStore(Stamp store, const Span& flag) {
    const unsigned writer = taskletOf(store.epoch);
    Counter& counter = counters_[{flag.space, flag.begin}];
    ++counter.stores[writer];
    for (Epoch* first : {&counter.firstStores[writer], &firstStores_[writer]})
        *first = *first != 0 ? *first : store.epoch;
}

bool Versions::validates(unsigned reader, Stamp write) const {
    const unsigned writer = taskletOf(write.epoch);
    const auto has = [&](std::uint32_t tasklets) { return (tasklets >> reader & 1) != 0; };
    // Two counters are stored equally often.
    std::multiset<std::uint32_t> closings;
    for (const auto& [flag, counter] : counters_)
        if (has(counter.comparers))
            closings.insert(counter.stores[writer]);
    return std::ranges::any_of(counters_, [&](const auto& entry) {
        const Counter& opened = entry.second;
        return has(opened.lookers & ~opened.awaiters) && isBefore(opened.firstStores[writer], write) &&
               (has(opened.recheckers) || closings.count(opened.stores[writer]) > (has(opened.comparers) ? 1U : 0U));
    });
}

bool Versions::isComparedBy(const Tasklet& tasklet, const Span& flag) const {
    const auto found = counters_.find({flag.space, flag.begin});
    return found != counters_.end() && ((found->second.recheckers | found->second.comparers) & tasklet.bit) != 0;
}

} // namespace dpucheck::engine
