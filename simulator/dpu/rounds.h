#pragma once

#include "dpu/chip.h"
#include "simulator/dpu/course.h"

#include <array>

namespace dpucheck::simulator {

/// The rule by which a Course leaves out its slices. Kept runs rest on it, so it never changes: an order that departs
/// from it must say so in its course.
///
/// The tasklet that is due first runs for 64 instructions, or up to one that starts a slice, and is due again after as
/// many rounds as it took turns. One that waits is out until a Wake, or if it spins, until its lock is released and its
/// turn comes before that of the other spinners.
class Rounds {
public:
    static constexpr unsigned kSliceTurns = 64;

    bool isEmpty() const { return count_ == 0; }
    unsigned next();
    void goOn(unsigned tasklet, unsigned turns) { queue(tasklet, now_ + turns * kRound); }
    void spin(unsigned tasklet, unsigned lock);
    void released(unsigned lock);
    void take(const Course::Wake& wake);

private:
    static constexpr std::int64_t kRound = 1024;

    struct Place {
        std::int64_t round = 0;
        unsigned number = 0; ///< Of the tasklet; or for a spinner, of its lock.
    };

    void queue(unsigned tasklet, std::int64_t round);
    void remove(unsigned tasklet);

    std::int64_t now_ = 0;
    std::array<Place, dpu::kMaxTasklets> due_{}; ///< The last is due first.
    std::array<Place, dpu::kMaxTasklets> spins_{};
    unsigned count_ = 0;
    std::uint32_t queued_ = 0, spinning_ = 0;
};

} // namespace dpucheck::simulator
