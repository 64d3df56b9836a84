#include "debug/control/hits.h"

#include "base/text.h"
#include "debug/values/display.h"

namespace dpucheck::debug {

void forEachHit(const LineSearch& search, TypeShelf& types, const Breakpoint& breakpoint, const Stretch& stretch,
                const std::function<bool(const Stop&)>& visit, const std::stop_token& token) {
    constexpr std::uint64_t kHitsPerMark = 4096;
    const std::optional<HitCount>& wanted = breakpoint.hitCount;
    const auto mark = std::prev(breakpoint.hitsBefore.upper_bound(stretch.from));
    std::uint64_t count = mark->second;
    const auto isOver = [&] { return wanted && !wanted->admitsAnyAfter(count); };
    if (isOver() || stretch.from >= stretch.to)
        return;
    const auto ends = [&](std::optional<Stop> hit) {
        if (!hit)
            return false;
        hit->record = search.timeline().recordUnderTest();
        if (++count % kHitsPerMark == 0 && wanted)
            breakpoint.hitsBefore.emplace(hit->record + 1, count);
        const bool counts = hit->record >= stretch.from && (!wanted || wanted->admits(count)) &&
                            (stretch.tasklet == engine::kNoTasklet || stretch.tasklet == hit->tasklet);
        return (counts && !visit(*hit)) || isOver();
    };
    const BreakpointSet alone(search.timeline(), types, {&breakpoint});
    LineSearch::Query query = alone.query();
    query.step = [&](const Approach& approach) { return ends(alone.hitBy(approach)); };
    query.hostWrite = [&](const dpu::Span& span) { return ends(alone.hitBy(span)); };
    const Found found = search.find(query, Direction::Forward, wanted ? mark->first : stretch.from, stretch.to, token);
    if (wanted)
        breakpoint.hitsBefore.emplace(found.record + (found ? 1 : 0), count);
}

std::optional<Stop> nearestCountedHit(const LineSearch& search, TypeShelf& types, const Breakpoint& breakpoint,
                                      Stretch stretch, const std::stop_token& token) {
    std::optional<Stop> nearest;
    const auto keep = [&](const Stop& hit) {
        nearest = hit;
        return !stretch.isForward();
    };
    if (stretch.isForward())
        forEachHit(search, types, breakpoint, stretch, keep, token);
    // Going back, the pieces between the marks are counted one by one.
    while (!stretch.isForward() && !nearest && stretch.from < stretch.to && !token.stop_requested()) {
        Stretch piece = stretch;
        piece.from = std::max(stretch.from, std::prev(breakpoint.hitsBefore.lower_bound(stretch.to))->first);
        forEachHit(search, types, breakpoint, piece, keep, token);
        stretch.to = piece.from;
    }
    return nearest;
}

std::optional<Stop> nearestChange(Timeline& timeline, TypeShelf& types, const Breakpoint& breakpoint,
                                  std::uint64_t start, Stretch stretch, const std::stop_token& token) {
    const Watch& watch = breakpoint.watch.value();
    if (stretch.tasklet != engine::kNoTasklet && stretch.tasklet != watch.tasklet)
        return std::nullopt;
    std::optional<std::uint64_t> known, seen;
    Search search;
    search.step = [&](const engine::StateView& state, const engine::Tasklet& tasklet, dpu::Pc) {
        const std::optional<std::uint64_t> value =
            tasklet.id == watch.tasklet ? watch.valueIn({state, *timeline.executable(), types}) : std::nullopt;
        seen = value && value != known ? value : seen;
        return value && value != known;
    };
    search.candidates = [&](const check::Executable& executable) {
        std::vector<dpu::Pc> pcs;
        for (std::size_t pc = 0; &executable == watch.executable && pc < executable.program->code.size(); ++pc)
            if (watch.datum.local->isInScope(pc))
                pcs.push_back(pc);
        return pcs;
    };
    timeline.seek(start);
    if (const std::optional<engine::StateView> state = timeline.state())
        seen = watch.valueIn({*state, *timeline.executable(), types});
    if (!seen)
        timeline.findLast(search, 0, start, token);
    for (;;) {
        known = seen;
        const Found found = stretch.isForward() ? timeline.findFirst(search, stretch.from, stretch.to, token)
                                                : timeline.findLast(search, stretch.from, stretch.to, token);
        if (!found)
            return std::nullopt;
        timeline.seek(found.record);
        const View view{timeline.state().value(), *timeline.executable(), types};
        const auto textOfBits = [&](std::optional<std::uint64_t> bits) {
            return bits ? textOf(view, datumOf(watch.datum.type, *bits)) : "<optimised out>";
        };
        Stop stop{.reason = Stop::Reason::Data,
                  .record = found.record,
                  .tasklet = watch.tasklet,
                  .message = base::concat('`', watch.name, "` changes in tasklet ", watch.tasklet, ": ",
                                          textOfBits(stretch.isForward() ? known : seen), " -> ",
                                          textOfBits(stretch.isForward() ? seen : known)),
                  .breakpoint = breakpoint.id};
        // The variable may be of a function further out than the innermost inlined one.
        const std::vector<Frame> frames = framesOf(view, watch.tasklet);
        const auto own = std::ranges::find_if(frames, [&](const Frame& frame) {
            return frame.scope && frame.scope->function == watch.datum.local->function;
        });
        stop.hidden = own != frames.end() ? static_cast<int>(own - frames.begin()) : 0;
        if (passes(breakpoint, view, stop))
            return stop;
        stretch.goPast(found.record);
    }
}

} // namespace dpucheck::debug
