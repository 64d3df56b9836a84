#pragma once

// What a host does, apart from any one DPU. Like the events of a replay, these state facts.

#include "engine/events.h"

#include <memory>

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
    std::string command;       ///< Of the process, unless that is the one which dpucheck started.

    HostLine line() const { return frames.empty() ? HostLine() : HostLine(frames.front()); }
    auto operator<=>(const HostStack&) const = default;
};

using SharedStack = std::shared_ptr<const HostStack>;

/// The heap block or static variable of the host's that a copy uses.
struct HostBuffer {
    enum class Kind : std::uint8_t { Unknown, Heap, Static };

    Kind kind = Kind::Unknown;
    bool isFreed = false;
    std::string name; ///< Of a static one.
    std::uint64_t size = 0;
    std::uint64_t offset = 0, length = 0; ///< Of the copy's bytes in it.
    SharedStack allocation, release;      ///< Either may be null. A static one has its declaration as the first.

    /// How many of the copy's bytes, at their end, are outside it.
    std::uint64_t excess() const {
        return isFreed || offset >= size ? length : length - std::min(length, size - offset);
    }
};

/// Where some bytes of a copy are in the host's memory; address 0 for padding.
struct HostExtent {
    std::uint64_t address = 0, size = 0;
};

/// Bytes that a copy has sent to a DPU from outside its buffer.
struct StrayBytes {
    Span span;
    HostBuffer buffer;
    SharedStack copy;
};

struct HostCallEvent : Event {
    enum class Action : std::uint8_t {
        Other,
        Allocate,
        Free,
        Load,
        Symbol,
        Launch,
        Wait,
        CopyTo,
        CopyFrom,
        Log,
        Callback
    };
    /// What was wrong with the call.
    enum class Refusal : std::uint8_t { None, Allocation, Set, Program, Symbol, Range, Busy, NoLog, Other };

    explicit HostCallEvent(EventKind eventKind = EventKind::HostCall) : Event(eventKind) { site = 0; }
    std::uint32_t number = 0; ///< Among the calls of all processes, from 1, in the order in which they began.
    std::string function;
    Action action = Action::Other;
    std::uint32_t dpus = 0, ranks = 0;
    bool isAsync = false;
    std::uint32_t launches = 0; ///< Of its process so far, with this call.
    bool isPending = false;     ///< The run was stopped before it returned. Its own event may never have come.
    std::string symbol;
    std::uint64_t offset = 0, bytes = 0;
    Refusal refusal = Refusal::None;
    std::string reason;     ///< As in "a copy of 12 bytes to MRAM; the length must be a multiple of 8".
    std::string suggestion; ///< A symbol that the program has, and whose name is like `symbol`.
};

/// Something is amiss with a buffer of the host's. The call is the copy, or the preparation of one that never came.
struct HostBufferEvent : HostCallEvent {
    enum class State : std::uint8_t { Outside, Changed, Released, Unpushed };

    HostBufferEvent() : HostCallEvent(EventKind::HostBuffer) {}
    State state = State::Outside;
    HostBuffer buffer;
    SharedStack launch; ///< That followed the preparation, if any did.
};

/// What one side put into MRAM and what the other took out do not match. `object` is the variable, or none for the
/// MRAM heap; `address` and `size` are the bytes that were left, or run into. `site` is the DPU's write or read.
struct RangeEvent : Event {
    enum class Fate : std::uint8_t { Unread, Unfetched, Overrun };
    /// How the reader missed them: it took as much on the other side, or somewhere else, or it just stopped short.
    /// `Stale` is an overrun into what no copy for this launch has sent.
    enum class Miss : std::uint8_t { Shifted, Elsewhere, Short, Stale };
    enum class Writer : std::uint8_t { Nobody, Host, Dpu };

    RangeEvent() : Event(EventKind::Range) {}
    Fate fate = Fate::Unread;
    Miss miss = Miss::Short;
    Span copy; ///< The host's copy: that which sent them, fetched beside them, or marks out the array that was left.
    SharedStack copyStack;
    Span instead; ///< What the reader took that was not meant for it; it may be empty.
    Writer insteadWriter = Writer::Nobody;
    SharedStack insteadStack; ///< The copy that had sent that, or the bytes that were run into.
    bool writes = false;      ///< The overrun overwrites.
    bool hasSite = true;      ///< Else `site` is only the entry of `main`.
    /// Correct programs do the same: they pad to a whole block, or keep bytes that only some inputs need.
    bool isCommon = false;
};

} // namespace dpucheck::engine
