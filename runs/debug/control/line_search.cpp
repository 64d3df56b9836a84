#include "debug/control/line_search.h"

namespace dpucheck::debug {
namespace {

/// For each call that a tasklet is in, its last instruction that was on a line, as far as that has been seen.
class Trails {
public:
    void forget() { std::ranges::for_each(trails_, &Trail::clear); }
    /// Returns what it was before this instruction.
    std::optional<dpu::Pc> pass(const engine::StateView& state, const engine::Tasklet& tasklet, dpu::Pc pc,
                                const LineMap& lines) {
        Trail& trail = trails_[tasklet.id];
        trail.resize(state.callsOf(tasklet).size() + 1, trail.empty() ? std::nullopt : std::optional(LineMap::kCaller));
        return lines.isOnLine(pc) ? std::exchange(trail.back(), pc) : trail.back();
    }

private:
    using Trail = std::vector<std::optional<dpu::Pc>>;

    std::array<Trail, dpu::Step::kThreadMask + 1> trails_;
};

/// Most breakpoints are at instructions where the same begins by every way.
bool needsTrails(const LineSearch::Query& query, const LineMap& lines, std::size_t slots) {
    for (std::size_t pc = 0; pc < slots; ++pc)
        if (!lines.certainArrivalAt(pc) && (!query.needsArrival || query.needsArrival(pc)))
            return true;
    return false;
}

} // namespace

LineSearch::LineSearch(Timeline& timeline) : timeline_(timeline) {
    for (const check::Executable* executable : timeline.executables())
        maps_.try_emplace(executable, *executable->program);
}

dpu::Pc LineSearch::originOf(const Found& found) const {
    timeline_.seek(found.record);
    const engine::StateView now = timeline_.state().value();
    const std::size_t depth = now.callsOf(now.tasklet(found.tasklet)).size();
    const LineMap& lines = maps_.at(timeline_.executable());
    dpu::Pc origin = LineMap::kCaller;
    const auto isOrigin = [&](const engine::StateView& state, const engine::Tasklet& tasklet, dpu::Pc pc) {
        const std::size_t then = state.callsOf(tasklet).size();
        if (tasklet.id != found.tasklet || then > depth || (then == depth && !lines.isOnLine(pc)))
            return false;
        origin = then == depth ? pc : LineMap::kCaller;
        return true;
    };
    timeline_.findLast({.step = isOrigin}, 0, found.record);
    return origin;
}

Found LineSearch::find(const Query& query, Direction direction, std::uint64_t from, std::uint64_t to,
                       const std::stop_token& token) const {
    const bool isForward = direction == Direction::Forward;
    Trails trails;
    const check::Executable* executable = nullptr;
    const LineMap* map = nullptr;
    bool isFollowing = false;
    bool isDoubtful = false; // The match is an instruction that could not be tested, as its origin was not seen.
    const auto matches = [&](bool holds) {
        isDoubtful = isDoubtful && !holds;
        return holds;
    };
    Search search{.candidates = query.candidates, .afterGap = [&] { trails.forget(); }};
    search.step = [&](const engine::StateView& state, const engine::Tasklet& tasklet, dpu::Pc pc) {
        if (query.tasklet != engine::kNoTasklet && tasklet.id != query.tasklet)
            return false;
        if (executable != timeline_.executable()) [[unlikely]] {
            executable = timeline_.executable();
            map = &maps_.at(executable);
            isFollowing = needsTrails(query, *map, executable->program->code.size());
            trails.forget();
        }
        const LineMap& lines = *map;
        const std::optional<dpu::Pc> origin = isFollowing ? trails.pass(state, tasklet, pc, lines) : std::nullopt;
        std::optional<LineMap::Arrival> arrival = LineMap::Arrival();
        if (!query.needsArrival || query.needsArrival(pc))
            arrival = origin ? lines.arrival(*origin, pc) : lines.certainArrivalAt(pc);
        isDoubtful = isDoubtful || !arrival;
        return !arrival || matches(query.step({state, tasklet, pc, lines, *arrival}));
    };
    if (query.hostWrite)
        search.hostWrite = [&](const dpu::Span& span) { return matches(query.hostWrite(span)); };
    for (;;) {
        const Found found =
            isForward ? timeline_.findFirst(search, from, to, token) : timeline_.findLast(search, from, to, token);
        if (!found || !isDoubtful)
            return found;
        const dpu::Pc origin = originOf(found);
        const auto test = [&](const engine::StateView& state, const engine::Tasklet& tasklet, dpu::Pc pc) {
            const LineMap& lines = maps_.at(timeline_.executable());
            return query.step({state, tasklet, pc, lines, lines.arrival(origin, pc)});
        };
        if (timeline_.findFirst({.step = test}, found.record, found.record + 1))
            return found;
        isDoubtful = false;
        (isForward ? from : to) = found.record + (isForward ? 1 : 0);
    }
}

} // namespace dpucheck::debug
