#pragma once

#include <cstdint>
#include <deque>

namespace dpucheck::base {

/// States of something that can only be played forward, saved on the way to a far goal: each halfway from the one
/// before. Walking backward through a stretch of n steps then plays it about log n times, rather than n times.
template <typename State>
class Ladder {
public:
    struct Rung {
        std::uint64_t at = 0;
        std::size_t bytes = 0;
        State state;
    };

    /// Past `room` bytes, the lowest rungs go.
    Ladder(std::uint64_t step, std::size_t room) : step_(step), room_(room) {}

    /// Keeps only the rungs that save time on the way from `start` to `goal`.
    void aim(std::uint64_t start, std::uint64_t goal) {
        std::erase_if(rungs_, [&](const Rung& rung) { return rung.at <= start || rung.at > goal; });
    }
    /// Null if there is none.
    const Rung* top() const { return rungs_.empty() ? nullptr : &rungs_.back(); }
    /// Where the next rung belongs; `goal` if that is near enough.
    std::uint64_t nextStop(std::uint64_t here, std::uint64_t goal) const {
        return here < goal && goal - here > 2 * step_ ? here + (goal - here) / 2 : goal;
    }
    void add(Rung rung) {
        rungs_.push_back(std::move(rung));
        std::size_t bytes = 0;
        for (const Rung& one : rungs_)
            bytes += one.bytes;
        for (; bytes > room_ && rungs_.size() > 1; rungs_.pop_front())
            bytes -= rungs_.front().bytes;
    }

private:
    std::uint64_t step_;
    std::size_t room_;
    std::deque<Rung> rungs_;
};

} // namespace dpucheck::base
