#pragma once

// The events and their fields, declared once: for type checking, evaluation, gating, the manual and the schema.

#include "rules/language/possible.h"

#include <span>
#include <variant>

namespace dpucheck::rules {

/// `Invalid` is the type of a mistake that has been reported.
enum class ValueType : std::uint8_t { Int, Bool, String, List, Span, Place, Invalid };

/// "int", "bool", "string", "list", "span", "place".
std::string_view nameOf(ValueType type);

/// A set of event kinds.
using EventSet = std::uint32_t;
constexpr EventSet kAnyEvent = (1U << engine::kEventKinds) - 1;

template <typename... Kinds>
constexpr EventSet eventSet(Kinds... kinds) {
    return ((1U << static_cast<unsigned>(kinds)) | ...);
}

struct EventInfo {
    engine::EventKind kind;
    std::string_view name;
    std::string_view doc;
};

/// In the order of EventKind.
std::span<const EventInfo> eventTable();
std::string_view nameOf(engine::EventKind kind);
std::optional<engine::EventKind> eventNamed(std::string_view name);

struct Field {
    template <typename Result>
    using Getter = std::function<Result(const Facts&)>;

    std::string name;
    ValueType type = ValueType::Int;
    EventSet events = kAnyEvent;
    std::string_view doc;
    Names values; ///< Of an enumerated string, whose getter gives an index in them.
    std::variant<Getter<std::int64_t>, Getter<std::string>, Getter<dpu::Span>, Getter<PlaceRef>> get;
    /// Null if the field can have any value of its type.
    std::function<Possible(const Assumption&)> possible;
    bool ofSite = false;        ///< It depends on the site alone.
    bool yieldsToMacro = false; ///< Its name was free in an earlier release, so a project's macro or list may have it.
};

/// In the order in which the manual lists them.
const std::vector<Field>& fieldTable();
const Field* findField(std::string_view name);

} // namespace dpucheck::rules
