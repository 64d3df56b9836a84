#pragma once

// Where the time of a launch has gone.

#include "base/sparse_array.h"
#include "dpu/chip.h"

#include <array>
#include <vector>

namespace dpucheck::simulator {

/// Cycles, and turns of a tasklet, are counted in these parts.
using Ticks = std::int64_t;
constexpr Ticks kTicks = 1024;

/// Each cycle of a launch is shared out among the tasklets that are awake in it, and by each to the instruction that it
/// is at. What the runtime does for a call of the user's goes to that call.
struct Accounts {
    /// Of the runtime's instructions, until what they have run up is moved to the user's call.
    static constexpr unsigned kOfCaller = 0;
    /// The account of the call at `pc`, apart from the instruction itself.
    static constexpr unsigned ofCall(unsigned pc) { return 2 * pc + 3; }
    static constexpr unsigned ofInstruction(unsigned pc) { return 2 * pc + 2; }
    static constexpr dpu::Pc pcOf(unsigned account) { return account / 2 - 1; }

    struct Waits {
        Ticks dma = 0, spinning = 0;
        Ticks sleeping = 0; ///< Not a share: the sum over all tasklets.
        Ticks engine = 0;   ///< That the DMA engine was busy.
        std::uint64_t dmas = 0, dmaBytes = 0;
        std::uint64_t forwardDmas = 0; ///< That went on from where the tasklet's last one of this account was.
    };

    /// For a program of so many instructions.
    void resize(std::size_t slots) {
        running.resize(std::max(running.size(), std::size_t{ofCall(slots)} + 1));
        waits.grow(running.size());
    }

    std::vector<Ticks> running; ///< Only in proportion to each other; they stand for all that `waits` leaves.
    base::SparseArray<Waits> waits;
    std::array<std::uint64_t, dpu::kLockBits> skippedSpins{}; ///< Failed tries for each lock that have no record.
};

/// Of one DPU, in cycles.
struct LaunchTime {
    std::uint64_t cycles = 0;
    std::uint64_t turns = 0;             ///< Without those spent spinning.
    std::uint64_t engine = 0;            ///< That the DMA engine was busy.
    std::uint64_t dma = 0, spinning = 0; ///< Their shares of `cycles`.
    /// The tasklets that did a real part of the work; and how long the busiest would have taken if it had waited for no
    /// other, and the average one.
    std::uint32_t workers = 0;
    std::uint64_t longestWork = 0, meanWork = 0;
};

} // namespace dpucheck::simulator
