#pragma once

#include <cstdint>
#include <vector>

namespace dpucheck::simulator {

/// All that an order of tasklets and its clock have decided about a stretch of a launch. The rest follows from the
/// program and its data.
struct Course {
    struct Slice {
        std::uint8_t tasklet = 0;
        std::uint8_t turns = 0; ///< 0 for one turn that is only a repeat.
    };
    /// What the clock has done to the queue of Rounds.
    struct Wake {
        static constexpr std::int32_t kLeaves = INT32_MIN;

        std::uint16_t moves = 0; ///< How often a slice has begun or ended since the one before.
        std::uint16_t tasklet = 0;
        std::int32_t due = 0; ///< So long after the latest slice's start; or it leaves the queue.
    };
    /// How far the DPU has come, by both of the things that its counter can count.
    struct Moment {
        std::uint64_t cycles = 0, instructions = 0;
    };

    void addTurn(unsigned tasklet, bool isRepeat) {
        if (!isRepeat && !slices.empty() && slices.back().tasklet == tasklet && slices.back().turns % UINT8_MAX != 0)
            ++slices.back().turns;
        else
            slices.push_back({static_cast<std::uint8_t>(tasklet), static_cast<std::uint8_t>(isRepeat ? 0 : 1)});
    }
    void clear() {
        slices.clear();
        moments.clear();
        wakes.clear();
        inRounds = 0;
    }

    // The slices are either listed, or so many follow from Rounds.
    std::vector<Slice> slices;
    std::uint32_t inRounds = 0;
    std::vector<Wake> wakes;
    std::vector<Moment> moments; ///< One for each use of the counter.
};

} // namespace dpucheck::simulator
