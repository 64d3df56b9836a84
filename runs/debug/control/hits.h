#pragma once
// Searches for the breakpoints that one record alone cannot decide.

#include "debug/control/breakpoints.h"

namespace dpucheck::debug {

/// The records [from, to), and the way through them.
struct Stretch {
    Direction direction = Direction::Forward;
    std::uint64_t from = 0, to = 0;
    int tasklet = engine::kNoTasklet; ///< The only one that may stop.

    bool isForward() const { return direction == Direction::Forward; }
    /// Leaves what comes before a record on the way, or what comes after it.
    void endAt(std::uint64_t record) { (isForward() ? to : from) = record + (isForward() ? 0 : 1); }
    void goPast(std::uint64_t record) { (isForward() ? from : to) = record + (isForward() ? 1 : 0); }
};

/// Shows `visit` the hits in the stretch that the breakpoint's count admits, in the order of the run, until it returns
/// false. Hits are numbered from the start of the run, so that each has one number whichever way it is reached.
void forEachHit(const LineSearch& search, TypeShelf& types, const Breakpoint& breakpoint, const Stretch& stretch,
                const std::function<bool(const Stop&)>& visit, const std::stop_token& token);
std::optional<Stop> nearestCountedHit(const LineSearch& search, TypeShelf& types, const Breakpoint& breakpoint,
                                      Stretch stretch, const std::stop_token& token);
/// Of a variable that is watched by value: the nearest moment at which it is not what it was at `start`.
std::optional<Stop> nearestChange(Timeline& timeline, TypeShelf& types, const Breakpoint& breakpoint,
                                  std::uint64_t start, Stretch stretch, const std::stop_token& token);

} // namespace dpucheck::debug
