#include "debug/control/host_breakpoints.h"

#include "base/error.h"

namespace dpucheck::debug {
namespace {

/// A function of the host's that makes several calls in a row stops its caller's line once.
std::vector<std::uint32_t> callsOnLine(const WholeRun& run, const engine::HostLine& line) {
    std::vector<std::uint32_t> numbers;
    bool wasThere = false;
    for (const WholeRun::Call& call : run.calls()) {
        const bool isThere =
            std::ranges::any_of(call.stack->frames, [&](const engine::HostLine& frame) { return frame == line; });
        if (isThere && (!wasThere || call.stack->line() == line))
            numbers.push_back(call.number);
        wasThere = isThere;
    }
    return numbers;
}

} // namespace

std::optional<Breakpoint> breakpointInHost(const WholeRun& run, const std::string& file, std::uint32_t& line) {
    constexpr std::uint32_t kLongestStatement = 4;
    const auto recorded = std::ranges::find(run.hostFiles(), file, [&](const std::string& one) {
        return run.locate({one, 1}).file;
    });
    if (recorded == run.hostFiles().end())
        return std::nullopt;
    for (std::uint32_t further = 0; further < kLongestStatement; ++further)
        if (std::vector<std::uint32_t> calls = callsOnLine(run, {*recorded, line + further}); !calls.empty()) {
            line += further;
            return Breakpoint{.calls = std::move(calls)};
        }
    throw base::Error("the host can stop only where it copied, launched or made another call on its DPUs");
}

std::optional<Breakpoint> breakpointAtCallsOf(const WholeRun& run, std::string_view function) {
    std::vector<std::uint32_t> numbers;
    for (const WholeRun::Call& call : run.calls())
        if (*call.function == function)
            numbers.push_back(call.number);
    if (numbers.empty())
        return std::nullopt;
    return Breakpoint{.kind = Stop::Reason::Function, .calls = std::move(numbers)};
}

void applyOptionsToCalls(Breakpoint& breakpoint) {
    if (breakpoint.condition || breakpoint.log)
        throw base::Error("a run does not keep the host's variables, so a breakpoint there can have only a hit count");
    const std::optional<HitCount> count = std::exchange(breakpoint.hitCount, std::nullopt);
    std::uint64_t hit = 0;
    std::erase_if(breakpoint.calls.value(), [&](std::uint32_t /*call*/) { return count && !count->admits(++hit); });
}

} // namespace dpucheck::debug
