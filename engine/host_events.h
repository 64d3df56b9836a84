#pragma once

// What a host does, apart from any one DPU. Like the events of a replay, these state facts.

#include "engine/events.h"

namespace dpucheck::engine {

/// A line of the host's source, as its debug information has it. Line 0 is "unknown".
struct HostLine {
    std::string file;
    std::uint32_t line = 0;

    auto operator<=>(const HostLine&) const = default;
};

/// The calls in the host's own code that led to one of the library's.
struct HostStack {
    struct Frame : HostLine {
        std::string function;

        auto operator<=>(const Frame&) const = default;
    };

    std::string program;       ///< The executable that made the call.
    std::vector<Frame> frames; ///< Innermost first. Empty without debug information.

    HostLine line() const { return frames.empty() ? HostLine() : HostLine(frames.front()); }
    auto operator<=>(const HostStack&) const = default;
};

struct HostCallEvent : Event {
    enum class Action : std::uint8_t { Other, Allocate, Free, Load, Symbol, Launch, Wait, CopyTo, CopyFrom, Log };
    /// What was wrong with the call.
    enum class Refusal : std::uint8_t { None, Allocation, Set, Program, Symbol, Range, Busy, NoLog, Other };

    HostCallEvent() : Event(EventKind::HostCall) { site = 0; }
    Action action = Action::Other;
    std::uint32_t dpus = 0;
    std::string symbol;
    std::uint64_t offset = 0, bytes = 0;
    Refusal refusal = Refusal::None;
    std::string reason;     ///< As in "a copy of 12 bytes to MRAM; the length must be a multiple of 8".
    std::string suggestion; ///< A symbol that the program has, and whose name is like `symbol`.
};

} // namespace dpucheck::engine
