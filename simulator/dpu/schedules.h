#pragma once

// The orders in which tasklets take turns. Each offers the same calls to the interpreter.

#include "dpu/chip.h"

#include <array>
#include <random>

namespace dpucheck::simulator {

/// The vendor's simulator: one instruction each, first in, first out.
class QueueOrder {
public:
    /// Some instructions take a second turn there, which changes the interleaving.
    static constexpr bool kRepeatsTurns = true;

    bool isEmpty() const { return queued_ == 0; }
    unsigned next() {
        const unsigned tasklet = last_ = follower_[last_];
        if (leaving_ != 0 && (leaving_ >> tasklet & 1) != 0) [[unlikely]]
            remove(tasklet);
        return tasklet;
    }
    void add(unsigned tasklet);
    void remove(unsigned tasklet);
    /// It still has the turn for which it is queued.
    void dismiss(unsigned tasklet) { leaving_ |= queued_ & 1U << tasklet; }
    void mayYield() {}
    void resumedAnother() {}

private:
    std::array<std::uint8_t, dpu::kMaxTasklets> follower_{}; ///< A ring: the front follows the last.
    unsigned last_ = 0;
    std::uint32_t queued_ = 0, leaving_ = 0;
};

/// One tasklet runs until it touches what others share, and then any may go on. A seed gives the same order anywhere.
class SeededOrder {
public:
    static constexpr bool kRepeatsTurns = false;

    SeededOrder(std::uint64_t seed, std::uint32_t dpu);

    bool isEmpty() const { return ready_ == 0; }
    unsigned next() {
        if (turnsLeft_ == 0) [[unlikely]]
            choose();
        --turnsLeft_;
        return current_;
    }
    void add(unsigned tasklet) { ready_ |= 1U << tasklet; }
    void remove(unsigned tasklet);
    void dismiss(unsigned tasklet) { remove(tasklet); }
    void mayYield();
    /// The vendor's `barrier_wait` reads a tasklet's link in the wait queue two instructions after it has resumed it.
    /// That is safe on a DPU, which is fair, so no schedule comes between.
    void resumedAnother();

private:
    void choose();

    std::mt19937 random_;
    std::uint32_t ready_ = 0;
    unsigned current_ = 0;
    std::uint32_t turnsLeft_ = 0;
    bool yielded_ = true, isPinned_ = false;
    /// How often in a row each used up its turns. One that polls a flag gets ever fewer.
    std::array<std::uint8_t, dpu::kMaxTasklets> overruns_{};
};

} // namespace dpucheck::simulator
