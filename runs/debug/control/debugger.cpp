#include "debug/control/debugger.h"

#include "base/text.h"
#include "debug/control/finding_stops.h"
#include "debug/values/display.h"

namespace dpucheck::debug {

Debugger::Debugger(const WholeRun& run, Timeline& timeline)
    : run_(run), timeline_(timeline), search_(timeline), breakpoints_(search_), findings_(stopsOfFindings(timeline)) {
    rewind();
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
    if (stop_.showsRuntime && tasklet == stop_.tasklet && !frames.empty())
        if (const Frame innermost = innermostFrameOf(*now, tasklet); innermost.depth != frames.front().depth)
            frames.insert(frames.begin(), innermost);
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
    std::optional<Stop> first = nearestLine({.to = timeline_.end()}, {});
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

void Debugger::visit(std::uint64_t record) {
    if (record >= timeline_.end())
        return goTo(record);
    const Stop next = stopAtRecord(Stop::Reason::Step, record);
    arrive(next.record == record && next.tasklet != engine::kNoTasklet ? next
                                                                       : Stop{.record = record + 1, .isAhead = true});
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
    const auto present = static_cast<int>(frames(tasklet).size());
    const std::size_t calls = present != 0 ? frames(tasklet).front().depth : 0;
    if (motion == Motion::Instruction || motion == Motion::OverInstruction)
        return [=](const Approach& step) {
            const bool arrives =
                motion == Motion::Instruction || calls == 0 || step.state.callsOf(step.tasklet).size() <= calls;
            return arrives ? std::optional(Stop{.tasklet = step.tasklet.id, .showsRuntime = true}) : std::nullopt;
        };
    const int deepest =
        motion == Motion::Into || present == 0 ? LineMap::kMidLine / 2 : present - (motion == Motion::Out ? 1 : 0);
    return [=](const Approach& step) -> std::optional<Stop> {
        const int levels = step.lines.levelsAt(step.pc);
        int level = step.arrival.line;
        if (motion == Motion::Out && (step.lines.isOnLine(step.pc) || step.state.callsOf(step.tasklet).size() < calls))
            level = std::min({levels - 1, level, std::max(step.arrival.call - 1, 0)});
        if (level < 0 || level == LineMap::kMidLine)
            return std::nullopt;
        int depth = level + 1;
        for (const engine::CallFrame& call : step.state.callsOf(step.tasklet))
            depth += step.lines.levelsAt(engine::pcOf(call.call));
        return depth <= deepest ? std::optional(Stop{.tasklet = step.tasklet.id, .hidden = levels - 1 - level})
                                : std::nullopt;
    };
}

std::optional<Stop> Debugger::nearestLine(Stretch stretch, const std::stop_token& token) {
    stretch.tasklet = engine::kNoTasklet;
    return search(goalOf(Motion::Into, engine::kNoTasklet), {}, stretch, token);
}

std::optional<Stop> Debugger::search(const Goal& goal, const std::vector<const Breakpoint*>& breakpoints,
                                     Stretch stretch, const std::stop_token& token) {
    Stop latest;
    const auto keeps = [&](std::optional<Stop> stop) {
        if (stop)
            latest = std::move(*stop);
        return stop.has_value();
    };
    const BreakpointSet set(timeline_, types_, breakpoints);
    LineSearch::Query query = goal ? LineSearch::Query() : set.query();
    query.tasklet = stretch.tasklet;
    query.step = [&](const Approach& step) { return keeps(set.hitBy(step)) || (goal && keeps(goal(step))); };
    if (stretch.tasklet == engine::kNoTasklet)
        query.hostWrite = [&](const dpu::Span& span) { return keeps(set.hitBy(span)); };
    for (;;) {
        const Found found = search_.find(query, stretch.direction, stretch.from, stretch.to, token);
        if (found.outcome == Found::Outcome::Interrupted)
            return stopAtRecord(Stop::Reason::Pause, found.record);
        if (!found)
            return std::nullopt;
        latest.record = found.record;
        if (latest.reason != Stop::Reason::Data || describeAccess(latest, stretch.direction))
            return latest;
        stretch.goPast(found.record);
    }
}

std::optional<Stop> Debugger::nearestStop(const Goal& goal, Stretch stretch, const std::stop_token& token) {
    std::optional<Stop> nearest;
    for (const Stop& finding : findings_)
        if (stopsAtFindings_ && (stretch.tasklet == engine::kNoTasklet || finding.tasklet == stretch.tasklet) &&
            finding.record >= stretch.from && (stretch.isForward() ? !nearest : finding.record < stretch.to))
            nearest = finding;
    if (nearest)
        stretch.endAt(nearest->record);
    if (std::optional<Stop> plain = search(goal, breakpoints_.where(&Breakpoint::isPlain), stretch, token)) {
        nearest = std::move(plain);
        stretch.endAt(nearest->record - (nearest->isAhead ? 1 : 0));
    }
    for (const Breakpoint* other :
         breakpoints_.where([](const Breakpoint& one) { return !one.isPlain() && !one.log && !one.calls; })) {
        std::optional<Stop> stop = other->hitCount
                                       ? nearestCountedHit(search_, types_, *other, stretch, token)
                                       : nearestChange(timeline_, types_, *other, stop_.record, stretch, token);
        // It is not known whether the way so far had a stop for this one.
        if (token.stop_requested())
            return stopAtRecord(Stop::Reason::Pause, stop_.record);
        if (!stop)
            continue;
        stretch.endAt(stop->record);
        if (other->hitCount && other->watch)
            describeAccess(*stop, stretch.direction);
        nearest = std::move(stop);
    }
    return nearest;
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
    return passes(breakpoint, after, stop);
}

void Debugger::move(Motion motion, Direction direction, int tasklet, const std::stop_token& token) {
    const bool isForward = direction == Direction::Forward;
    tasklet = motion == Motion::Continue || frames(tasklet).empty() ? engine::kNoTasklet : tasklet;
    if (motion == Motion::Into && isForward && tasklet == stop_.tasklet && stop_.hidden != 0) {
        arrive({.record = stop_.record, .tasklet = tasklet, .hidden = stop_.hidden - 1});
        return;
    }
    const Goal goal = goalOf(motion, tasklet);
    Stretch stretch{direction, isForward ? stop_.record + (stop_.isAhead ? 0 : 1) : 0,
                    isForward ? timeline_.end() : stop_.record, tasklet};
    if (isForward && tasklet != engine::kNoTasklet) { // It is shown at its next instruction already.
        const auto isOfTasklet = [&](const auto&, const engine::Tasklet& stepping, dpu::Pc) {
            return stepping.id == tasklet;
        };
        const Found next = timeline_.findFirst({.step = isOfTasklet}, stop_.record, stretch.to, token);
        stretch.from = next ? next.record + 1 : stretch.from;
    }
    const std::optional<Stop> inHost = motion == Motion::Continue ? nearestHostBreakpoint(direction) : std::nullopt;
    if (inHost) // It comes before the record at which it stands.
        (isForward ? stretch.to : stretch.from) = inHost->record;
    std::optional<Stop> stop = nearestStop(goal, stretch, token);
    if (inHost && (!stop || (isForward && stop->record >= inHost->record + (stop->isAhead ? 1 : 0))))
        stop = inHost;
    // Once a tasklet has no more lines, another one goes on.
    if (!stop && tasklet != engine::kNoTasklet)
        stop = nearestLine(stretch, token);
    if (stop || isForward)
        arrive(stop.value_or(Stop{.reason = Stop::Reason::End, .record = timeline_.end()}));
    else
        enter();
}

Printouts Debugger::printedIn(std::uint64_t from, std::uint64_t to, const std::stop_token& token) {
    Printouts printouts;
    addPrinted(timeline_, from, to, printouts, token);
    for (const Breakpoint* point : breakpoints_.where([](const Breakpoint& one) { return one.log.has_value(); })) {
        const auto print = [&](const Stop& hit) {
            const View view{timeline_.state().value(), *timeline_.executable(), types_};
            const std::optional<Frame> frame = frameOf(view, hit);
            printouts.add({hit.record, point->log->text(view, frame ? &*frame : nullptr) + '\n', &view.executable,
                           frame ? frame->pc : dpu::Pc()});
            return true;
        };
        forEachHit(search_, types_, *point, {.from = from, .to = to}, print, token);
    }
    return printouts;
}

std::optional<std::pair<const check::Executable*, dpu::Pc>> Debugger::lastOnLine() {
    constexpr std::uint64_t kFarthestBack = 1 << 24;
    std::optional<std::pair<const check::Executable*, dpu::Pc>> last;
    const auto isOnLine = [&](const engine::StateView&, const engine::Tasklet&, dpu::Pc pc) {
        if (!search_.maps().at(timeline_.executable()).isOnLine(pc))
            return false;
        last = {timeline_.executable(), pc};
        return true;
    };
    timeline_.findLast({.step = isOnLine}, stop_.record - std::min(stop_.record, kFarthestBack), stop_.record);
    return last;
}

} // namespace dpucheck::debug
