#include "debug/control/debugger.h"

#include "base/text.h"
#include "debug/control/finding_stops.h"
#include "debug/values/display.h"

namespace dpucheck::debug {

Debugger::Debugger(Timeline& timeline)
    : timeline_(timeline), breakpoints_(timeline, types_), findings_(stopsOfFindings(timeline)) {
    arrive({.isAhead = true});
}

std::optional<View> Debugger::view() {
    timeline_.seek(stop_.record);
    const std::optional<engine::StateView> state = timeline_.state();
    return state ? std::optional(View{*state, *timeline_.executable(), types_}) : std::nullopt;
}

std::vector<Frame> Debugger::frames(int tasklet) {
    const std::optional<View> now = view();
    if (!now || tasklet < 0 || tasklet >= std::ssize(now->state.tasklets()))
        return {};
    std::vector<Frame> frames = framesOf(*now, tasklet);
    if (tasklet == stop_.tasklet && stop_.hidden < std::ssize(frames))
        frames.erase(frames.begin(), frames.begin() + stop_.hidden);
    return frames;
}

void Debugger::arrive(Stop stop) {
    stop_ = std::move(stop);
    timeline_.seek(stop_.record);
}

Stop Debugger::stopAtRecord(Stop::Reason reason, std::uint64_t record) {
    constexpr std::uint64_t kFewRecords = 64;
    const Found next = timeline_.findFirst({.step = [](const auto&, const auto&, dpu::Pc) { return true; }}, record,
                                           record + kFewRecords);
    return {reason, next ? next.record : record, next.tasklet};
}

void Debugger::enter() {
    std::optional<Stop> first = nearestLine(Direction::Forward, 0, timeline_.end(), {});
    Stop stop = first ? *first : stopAtRecord(Stop::Reason::Entry, timeline_.end());
    stop.reason = Stop::Reason::Entry;
    arrive(std::move(stop));
}

void Debugger::goTo(std::uint64_t record) {
    if (record > timeline_.end())
        throw base::Error(base::concat("the trace has only ", timeline_.end(), " records"));
    const auto found = std::ranges::find_if(findings_, [&](const Stop& stop) {
        return std::ranges::any_of(stop.findings,
                                   [&](const rules::Finding* finding) { return finding->first.record == record; });
    });
    arrive(found != findings_.end() ? *found : stopAtRecord(Stop::Reason::Step, record));
}

void Debugger::crossRace(const std::stop_token& token) {
    const auto race = std::ranges::find_if(stop_.findings, [](const rules::Finding* finding) {
        return finding->first.otherTasklet != engine::kNoTasklet;
    });
    if (race == stop_.findings.end())
        throw base::Error("the run is not stopped at a race");
    if (stop_.tasklet == (*race)->first.otherTasklet)
        goTo((*race)->first.record);
    else if (std::optional<Stop> other = otherSideOf(timeline_, **race, token))
        arrive(std::move(*other));
    else
        throw base::Error("the other access was not found");
}

Debugger::Goal Debugger::goalOf(Motion motion, int tasklet) {
    if (motion == Motion::Continue)
        return nullptr;
    if (motion == Motion::Instruction)
        return [](const auto&, const auto&, dpu::Pc) { return 0; };
    const auto present = static_cast<int>(frames(tasklet).size());
    const int deepest =
        motion == Motion::Into || present == 0 ? LineMap::kMidLine / 2 : present - (motion == Motion::Out ? 1 : 0);
    return [this, motion, deepest](const engine::StateView& state, const engine::Tasklet& stepping,
                                   dpu::Pc pc) -> std::optional<int> {
        const LineMap& lines = breakpoints_.linesOf(*timeline_.executable());
        const int levels = lines.levelsAt(pc);
        const int level = motion == Motion::Out ? std::min(levels - 1, lines.beginningAt(pc)) : lines.beginningAt(pc);
        if (level < 0 || level == LineMap::kMidLine)
            return std::nullopt;
        int depth = level + 1;
        for (const engine::CallFrame& call : state.callsOf(stepping))
            depth += lines.levelsAt(engine::pcOf(call.call));
        return depth <= deepest ? std::optional(levels - 1 - level) : std::nullopt;
    };
}

std::optional<Stop> Debugger::nearestLine(Direction direction, std::uint64_t from, std::uint64_t to,
                                          const std::stop_token& token) {
    return search(goalOf(Motion::Into, engine::kNoTasklet), engine::kNoTasklet, false, direction, from, to, token);
}

std::optional<Stop> Debugger::search(const Goal& goal, int tasklet, bool heedsBreakpoints, Direction direction,
                                     std::uint64_t from, std::uint64_t to, const std::stop_token& token) {
    const bool isForward = direction == Direction::Forward;
    const bool isAny = tasklet == engine::kNoTasklet;
    Stop latest;
    const auto keeps = [&](std::optional<Stop> stop) {
        if (stop)
            latest = std::move(*stop);
        return stop.has_value();
    };
    Search search{.step = [&](const engine::StateView& state, const engine::Tasklet& stepping, dpu::Pc pc) {
        if (!isAny && stepping.id != tasklet)
            return false;
        if (heedsBreakpoints && keeps(breakpoints_.hitBy(state, stepping, pc)))
            return true;
        const std::optional<int> hidden = goal ? goal(state, stepping, pc) : std::nullopt;
        return hidden && keeps(Stop{.tasklet = stepping.id, .hidden = *hidden});
    }};
    if (heedsBreakpoints && isAny)
        search.hostWrite = [&](const dpu::Span& span) { return keeps(breakpoints_.hitBy(span)); };
    if (!goal && !breakpoints_.watchesData())
        search.candidates = [&](const check::Executable& executable) { return breakpoints_.pcsIn(executable); };
    for (;;) {
        const Found found =
            isForward ? timeline_.findFirst(search, from, to, token) : timeline_.findLast(search, from, to, token);
        if (found.outcome == Found::Outcome::Interrupted)
            return stopAtRecord(Stop::Reason::Pause, found.record);
        if (!found)
            return std::nullopt;
        latest.record = found.record;
        if (latest.reason != Stop::Reason::Data || describeAccess(latest, direction))
            return latest;
        (isForward ? from : to) = found.record + (isForward ? 1 : 0);
    }
}

bool Debugger::describeAccess(Stop& stop, Direction direction) {
    const Breakpoint& breakpoint = breakpoints_.withId(stop.breakpoint);
    const Watch& watch = *breakpoint.watch;
    const auto viewAt = [&](std::uint64_t record) {
        timeline_.seek(record);
        return View{*timeline_.state(), *timeline_.executable(), types_};
    };
    timeline_.seek(stop.record);
    const bool wasLoaded = timeline_.executable() == watch.executable;
    const std::string before = wasLoaded ? textOf(viewAt(stop.record), watch.datum) : "<unknown>";
    std::string author = "the host";
    if (stop.tasklet != engine::kNoTasklet) {
        const View view = viewAt(stop.record);
        const engine::Tasklet& tasklet = view.state.tasklet(stop.tasklet);
        author = base::concat("tasklet ", tasklet.id, " at ", view.lineOf(tasklet.site(tasklet.nextPc())));
    }
    const View after = viewAt(stop.record + 1);
    stop.message = base::concat('`', watch.name, "` is ", stop.message, " by ", author, ": ", before,
                                stop.message == "read" ? "" : " -> " + textOf(after, watch.datum));
    stop.isAhead = direction == Direction::Forward;
    stop.record += stop.isAhead ? 1 : 0;
    return breakpoints_.passes(breakpoint, after.state, stop);
}

void Debugger::move(Motion motion, Direction direction, int tasklet, const std::stop_token& token) {
    const bool isForward = direction == Direction::Forward;
    tasklet = motion == Motion::Continue || frames(tasklet).empty() ? engine::kNoTasklet : tasklet;
    if (motion == Motion::Into && isForward && tasklet == stop_.tasklet && stop_.hidden != 0) {
        arrive({.record = stop_.record, .tasklet = tasklet, .hidden = stop_.hidden - 1});
        return;
    }
    const Goal goal = goalOf(motion, tasklet);
    std::uint64_t from = isForward ? stop_.record + (stop_.isAhead ? 0 : 1) : 0,
                  to = isForward ? timeline_.end() : stop_.record;
    if (isForward && tasklet != engine::kNoTasklet) { // It is shown at its next instruction already.
        const auto isOfTasklet = [&](const auto&, const engine::Tasklet& stepping, dpu::Pc) {
            return stepping.id == tasklet;
        };
        const Found next = timeline_.findFirst({.step = isOfTasklet}, stop_.record, to, token);
        from = next ? next.record + 1 : from;
    }
    const Stop* finding = nullptr;
    for (const Stop& candidate : findings_)
        if (stopsAtFindings_ && (tasklet == engine::kNoTasklet || candidate.tasklet == tasklet) &&
            candidate.record >= from && (isForward ? !finding : candidate.record < to))
            finding = &candidate;
    if (finding)
        (isForward ? to : from) = finding->record + (isForward ? 0 : 1);

    std::optional<Stop> stop = search(goal, tasklet, true, direction, from, to, token);
    if (!stop && finding)
        stop = *finding;
    // Once a tasklet has no more lines, another one goes on.
    if (!stop && tasklet != engine::kNoTasklet)
        stop = nearestLine(direction, from, to, token);
    if (stop || isForward)
        arrive(stop.value_or(Stop{.reason = Stop::Reason::End, .record = timeline_.end()}));
    else
        enter();
}

} // namespace dpucheck::debug
