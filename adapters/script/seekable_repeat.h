#pragma once

#include "adapters/script/repeated_trace.h"
#include "base/ladder.h"

#include <deque>

namespace dpucheck::adapters {

/// All in bytes.
struct RepeatLimits {
    std::uint64_t interval = std::uint64_t{1} << 21; ///< Between marks. It doubles whenever they outgrow their room.
    std::size_t roomForMarks = std::size_t{24} << 20, roomForLatest = std::size_t{4} << 20;
    std::size_t roomForLadder = std::size_t{48} << 20;
};

/// The records of a script from any offset. It keeps the simulator's state every so often, and goes on from there.
/// Throws Error.
class SeekableRepeat {
public:
    explicit SeekableRepeat(const std::filesystem::path& script, RepeatLimits limits = {})
        : limits_(limits), trace_(script), marks_{trace_.position()}, ladder_(limits.interval, limits.roomForLadder) {}

    /// Some of the bytes from there on, valid until the next call. Empty at the end.
    std::span<const std::byte> at(std::uint64_t offset);

private:
    struct Block {
        std::uint64_t begin = 0;
        std::vector<std::byte> bytes;
    };

    const RepeatedTrace::Position& markBefore(std::uint64_t offset) const;
    void goBefore(std::uint64_t offset);
    void mark();

    RepeatLimits limits_;
    RepeatedTrace trace_;
    std::deque<RepeatedTrace::Position> marks_;
    std::size_t footprint_ = 0;
    base::Ladder<RepeatedTrace::Position> ladder_; ///< For when the marks have been thinned out.
    std::deque<Block> latest_; ///< One after the other, up to where the trace is, so that a short step back is free.
    bool isSound_ = true;
};

} // namespace dpucheck::adapters
