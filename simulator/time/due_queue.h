#pragma once

#include "simulator/time/accounts.h"

namespace dpucheck::simulator {

/// The tasklets that wait for a slice, by when they are due and then by when they came. Where locks are contended
/// neither order can be foreseen, so it takes no branch on them.
class DueQueue {
public:
    struct Due {
        Ticks round;
        unsigned tasklet;
    };

    DueQueue() {
        keys_.fill(kAbsent);
        leastOfGroup_.fill(kAbsent);
    }

    /// Of one that is not empty.
    Due first() const {
        return {base_ + (least_ >> kRoundShift), static_cast<unsigned>(least_) % (1U << kArrivalShift)};
    }
    void remove(unsigned tasklet) {
        keys_[tasklet] = kAbsent;
        leastOfGroup_[tasklet / kInGroup] = leastOf<kInGroup>(&keys_[tasklet - tasklet % kInGroup]);
        least_ = leastOf<kGroups>(leastOfGroup_.data());
    }
    /// Of a tasklet that is not in it.
    void add(const Due& due) {
        if (arrivals_ == kMostArrivals) [[unlikely]]
            renumber(due.round);
        const Key key = (due.round - base_) << kRoundShift | arrivals_++ << kArrivalShift | due.tasklet;
        keys_[due.tasklet] = key;
        leastOfGroup_[due.tasklet / kInGroup] = std::min(leastOfGroup_[due.tasklet / kInGroup], key);
        least_ = std::min(least_, key);
    }

private:
    /// From the top: the round less `base_`, the number of the arrival, and the tasklet. One arrival is less than 2^23
    /// ticks after the one before, even behind the longest DMA of every tasklet.
    using Key = std::int64_t;
    static constexpr Key kAbsent = INT64_MAX;
    static constexpr unsigned kArrivalShift = 5, kRoundShift = 19, kMostArrivals = 1U << (kRoundShift - kArrivalShift);
    static constexpr unsigned kInGroup = 4, kGroups = dpu::kMaxTasklets / kInGroup;

    template <unsigned kCount>
    static Key leastOf(const Key* keys) {
        if constexpr (kCount == 1)
            return *keys;
        else
            return std::min(leastOf<kCount / 2>(keys), leastOf<kCount - kCount / 2>(keys + kCount / 2));
    }
    void renumber(Ticks base);

    std::array<Key, dpu::kMaxTasklets> keys_;
    std::array<Key, kGroups> leastOfGroup_;
    Key least_ = kAbsent;
    Ticks base_ = 0;
    unsigned arrivals_ = 0;
};

} // namespace dpucheck::simulator
