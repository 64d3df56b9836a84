#include "simulator/dpu/schedules.h"

#include <bit>

namespace dpucheck::simulator {
namespace {

constexpr std::uint32_t kMostTurns = 16384;
constexpr int kMostHalvings = 8;

} // namespace

void QueueOrder::add(unsigned tasklet) {
    leaving_ &= ~(1U << tasklet);
    if ((queued_ >> tasklet & 1) != 0)
        return;
    follower_[tasklet] = isEmpty() ? tasklet : follower_[last_];
    if (!isEmpty())
        follower_[last_] = tasklet;
    last_ = tasklet;
    queued_ |= 1U << tasklet;
}

void QueueOrder::remove(unsigned tasklet) {
    if ((queued_ >> tasklet & 1) == 0)
        return;
    unsigned before = tasklet;
    while (follower_[before] != tasklet)
        before = follower_[before];
    follower_[before] = follower_[tasklet];
    last_ = last_ == tasklet ? before : last_;
    queued_ &= ~(1U << tasklet);
    leaving_ &= queued_;
}

SeededOrder::SeededOrder(std::uint64_t seed, std::uint32_t dpu) {
    std::seed_seq words{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32), dpu};
    random_.seed(words);
}

void SeededOrder::remove(unsigned tasklet) {
    ready_ &= ~(1U << tasklet);
    if (tasklet != current_)
        return;
    isPinned_ = false;
    mayYield();
}

void SeededOrder::mayYield() {
    yielded_ = true;
    if (!isPinned_)
        turnsLeft_ = 0;
}

void SeededOrder::resumedAnother() {
    yielded_ = isPinned_ = true;
    turnsLeft_ = 2;
}

void SeededOrder::choose() {
    overruns_[current_] = yielded_ ? 0 : std::min(overruns_[current_] + 1, kMostHalvings);
    std::uint32_t candidates = ready_;
    for (std::uint64_t skipped = std::uint64_t{random_()} * std::popcount(ready_) >> 32; skipped != 0; --skipped)
        candidates &= candidates - 1;
    current_ = std::countr_zero(candidates);
    turnsLeft_ = kMostTurns >> overruns_[current_];
    yielded_ = isPinned_ = false;
}

} // namespace dpucheck::simulator
