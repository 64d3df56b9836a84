// The part of Debugger that goes by the host's calls.

#include "debug/control/debugger.h"

namespace dpucheck::debug {

Stop Debugger::stopAt(std::uint32_t call) const {
    const std::uint64_t record = timeline_.tape().recordBefore(call).value_or(timeline_.end());
    return {.record = std::min(record, timeline_.end()), .isAhead = true, .call = call};
}

const WholeRun::Call* Debugger::call() const {
    if (stop_.call != 0)
        return run_.callAtOrAfter(stop_.call);
    if (stop_.reason == Stop::Reason::End)
        return run_.callBefore(UINT32_MAX);
    const Tape::Note* note = timeline_.tape().callAt(stop_.record - (stop_.isAhead && stop_.record != 0 ? 1 : 0));
    return run_.callAtOrAfter(note ? note->call : 0);
}

std::uint32_t Debugger::launch() {
    if (stop_.record == 0)
        return 0;
    if (const std::uint32_t number = timeline_.tape().launchAt(stop_.record - 1); number != 0)
        return number;
    const std::optional<View> now = view();
    return now ? now->state.launch() : 0;
}

bool Debugger::isBeyond(std::uint32_t call, Direction direction) const {
    const bool isForward = direction == Direction::Forward;
    if (stop_.call != 0)
        return isForward ? call > stop_.call : call < stop_.call;
    // A stop that tells of the record before comes ahead of the calls at its own.
    return isForward == (stopAt(call).record + (stop_.isAhead ? 1 : 0) > stop_.record);
}

std::optional<Stop> Debugger::nearestHostBreakpoint(Direction direction) const {
    const bool isForward = direction == Direction::Forward;
    std::optional<Stop> nearest;
    for (const Breakpoint* breakpoint :
         breakpoints_.where([](const Breakpoint& one) { return one.calls.has_value(); })) {
        const std::vector<std::uint32_t>& calls = breakpoint->calls.value();
        const auto edge = std::ranges::partition_point(
            calls, [&](std::uint32_t call) { return isBeyond(call, direction) != isForward; });
        if (edge == (isForward ? calls.end() : calls.begin()))
            continue;
        if (const std::uint32_t call = edge[isForward ? 0 : -1]; !nearest || (call < nearest->call) == isForward) {
            nearest = stopAt(call);
            nearest->reason = breakpoint->kind;
            nearest->breakpoint = breakpoint->id;
        }
    }
    return nearest;
}

void Debugger::moveHost(Motion motion, Direction direction, const std::stop_token& token) {
    const bool isForward = direction == Direction::Forward;
    const std::vector<WholeRun::Call>& calls = run_.calls();
    const auto edge = std::ranges::partition_point(
        calls, [&](const WholeRun::Call& call) { return isBeyond(call.number, direction) != isForward; });
    if (!isForward)
        return arrive(stopAt((edge == calls.begin() ? *edge : edge[-1]).number));
    const Stop next =
        edge == calls.end() ? Stop{.reason = Stop::Reason::End, .record = timeline_.end()} : stopAt(edge->number);
    const std::optional<Stop> line =
        motion == Motion::Into ? nearestLine({.from = stop_.record, .to = next.record}, token) : std::nullopt;
    arrive(line.value_or(next));
}

} // namespace dpucheck::debug
