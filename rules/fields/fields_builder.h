#pragma once

// Shorthand for declaring fields; only for fields*.cpp.

#include "dpu/runtime/names.h"
#include "rules/fields/fields.h"

#include <type_traits>

namespace dpucheck::rules {

Field& appendField(std::vector<Field>& table, std::string_view prefix, std::string_view name, ValueType type,
                   EventSet events, std::string_view doc);

/// Adds fields to the table under one prefix. `pick` finds the subject that their getters read.
template <typename Pick>
class FieldGroup {
public:
    FieldGroup(std::vector<Field>& table, std::string_view prefix, EventSet events, Pick pick)
        : table_(table), prefix_(prefix), events_(events), pick_(pick) {}

    /// `get` is a member of the subject, or a function of it. Its result decides the field's type.
    template <typename Get>
    Field& add(std::string_view name, Get get, std::string_view doc) {
        using Result = std::decay_t<std::invoke_result_t<Get, std::invoke_result_t<Pick, const Facts&>>>;
        if constexpr (std::is_same_v<Result, bool>)
            return store<std::int64_t>(name, ValueType::Bool, get, doc);
        else if constexpr (std::is_integral_v<Result> || std::is_enum_v<Result>)
            return store<std::int64_t>(name, ValueType::Int, get, doc);
        else if constexpr (std::is_same_v<Result, dpu::Span>)
            return store<dpu::Span>(name, ValueType::Span, get, doc);
        else if constexpr (std::is_same_v<Result, PlaceRef>)
            return store<PlaceRef>(name, ValueType::Place, get, doc);
        else
            return store<std::string>(name, ValueType::String, get, doc);
    }

    /// `get` gives an enum or a bool, which counts through `values`.
    template <typename Get>
    Field& choice(std::string_view name, Get get, const Names& values, std::string_view doc) {
        Field& field = store<std::int64_t>(name, ValueType::String, get, doc);
        field.values = values;
        return field;
    }

    /// `get` gives a Site.
    template <typename Get>
    Field& code(std::string_view name, Get get, std::string_view doc) {
        return add(
            name,
            [get](const auto& subject) {
                return PlaceRef{std::invoke(get, subject), nullptr};
            },
            doc);
    }

private:
    template <typename Result, typename Get>
    Field& store(std::string_view name, ValueType type, Get get, std::string_view doc) {
        Field& field = appendField(table_, prefix_, name, type, events_, doc);
        field.get = Field::Getter<Result>(
            [get, pick = pick_](const Facts& facts) { return static_cast<Result>(std::invoke(get, pick(facts))); });
        return field;
    }

    std::vector<Field>& table_;
    std::string_view prefix_;
    EventSet events_;
    Pick pick_;
};

/// The fields of one kind of event.
template <typename Subject>
auto fieldsOf(std::vector<Field>& table, std::string_view prefix, EventSet events) {
    return FieldGroup(table, prefix, events,
                      [](const Facts& facts) -> const Subject& { return static_cast<const Subject&>(facts.event); });
}

inline Names spaceNames() {
    return {"wram", "mram"};
}
inline Names allocatorNames() {
    return {"none", dpu::name::kAlloc, "buddy", "fsb", "own"};
}

/// `object.*`, `neighbour.*` and `source.*`.
void addObjectFields(std::vector<Field>& table);
/// `access.*`, `dma.*`, `transfer.*`, `stack.*` and the heaps' events.
void addMemoryFields(std::vector<Field>& table);
/// `lock.*`, `race.*`, `barrier.*` and `order.*`.
void addOrderingFields(std::vector<Field>& table);
/// `wait.*` and `loop.*`.
void addWaitFields(std::vector<Field>& table);
/// `api.*`, `host.*` and `rerun.*`.
void addHostFields(std::vector<Field>& table);
/// `buffer.*` and `range.*`.
void addBoundaryFields(std::vector<Field>& table);

/// No place if the stack is null, or has no lines.
inline PlaceRef placeInHost(const engine::SharedStack& stack) {
    return {.host = stack && !stack->frames.empty() ? stack.get() : nullptr};
}
/// How the host's copies name a place in MRAM: from the start of its variable, or of the MRAM heap.
inline std::int64_t offsetInMram(const engine::Program& program, std::int64_t address) {
    const engine::Global* global = program.globalAt(dpu::Space::Mram, address);
    return address - (global ? global->address : address >= program.mramHeapStart ? program.mramHeapStart : 0);
}

} // namespace dpucheck::rules
