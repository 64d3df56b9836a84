#pragma once

#include "dpu/costs.h"

#include <array>

namespace dpucheck::simulator {

/// The model of time, turn by turn. It is slow and plain, and is what the tests hold TimedOrder to.
class TurnClock {
public:
    static constexpr bool kRepeatsTurns = true;

    bool isEmpty() const { return awake_ == 0; }
    unsigned next() {
        unsigned first = std::countr_zero(awake_);
        for (unsigned tasklet = first; tasklet < ready_.size(); ++tasklet)
            if ((awake_ >> tasklet & 1) != 0 && ready_[tasklet] < ready_[first])
                first = tasklet;
        now_ = std::max(now_ + 1, ready_[first]);
        ready_[first] = now_ + dpu::kCyclesBetweenTurns;
        return first;
    }
    void add(unsigned tasklet) {
        // Behind the tasklet that wakes it.
        ready_[tasklet] = isEmpty() ? now_ : now_ + dpu::kCyclesBetweenTurns + 0.001;
        awake_ |= 1U << tasklet;
    }
    void remove(unsigned tasklet) { awake_ &= ~(1U << tasklet); }
    void dismiss(unsigned tasklet) { remove(tasklet); }
    void transfer(unsigned tasklet, dpu::Address mram, std::uint32_t size) {
        engineFree_ = std::max(engineFree_, now_) + dpu::cyclesOfDma(mram, size);
        ready_[tasklet] = engineFree_ + dpu::kCyclesAfterDma;
    }
    void mayYield() {}
    void resumedAnother() {}
    std::uint64_t cycles() const { return static_cast<std::uint64_t>(now_); }

private:
    double now_ = 0, engineFree_ = 0;
    std::uint32_t awake_ = 0;
    std::array<double, dpu::kMaxTasklets> ready_{};
};

} // namespace dpucheck::simulator
