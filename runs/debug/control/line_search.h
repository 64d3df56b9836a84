#pragma once

#include "debug/control/line_map.h"
#include "debug/time/timeline.h"

namespace dpucheck::debug {

enum class Direction : std::uint8_t { Forward, Backward };

/// An instruction that is about to take effect, and what begins with it.
struct Approach {
    const engine::StateView& state;
    const engine::Tasklet& tasklet;
    dpu::Pc pc;
    const LineMap& lines;
    LineMap::Arrival arrival;
};

/// Searches a run by lines and calls. For that it follows where each tasklet comes from.
class LineSearch {
public:
    /// As Search. Going forward, each record is tested once, in order.
    struct Query {
        std::function<bool(const Approach&)> step;
        std::function<bool(const dpu::Span&)> hostWrite;
        std::function<std::vector<dpu::Pc>(const check::Executable&)> candidates;
        /// If it is given, `step` is told no arrival at other instructions.
        std::function<bool(dpu::Pc)> needsArrival;
        int tasklet = engine::kNoTasklet; ///< The only one to be tested.
    };

    explicit LineSearch(Timeline& timeline);

    Timeline& timeline() const { return timeline_; }
    const std::map<const check::Executable*, LineMap>& maps() const { return maps_; }
    /// The nearest match among the records [from, to).
    Found find(const Query& query, Direction direction, std::uint64_t from, std::uint64_t to,
               const std::stop_token& token) const;

private:
    /// What LineMap::arrival needs, for the instruction that was found.
    dpu::Pc originOf(const Found& found) const;

    Timeline& timeline_;
    std::map<const check::Executable*, LineMap> maps_;
};

} // namespace dpucheck::debug
