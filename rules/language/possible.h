#pragma once

// Reasoning about events that have not happened yet, so that the replay can skip those that no rule could match.

#include "rules/fields/facts.h"

#include <limits>

namespace dpucheck::rules {

/// Every value that an expression can have, and perhaps more. A condition is a number from 0 to 1.
struct Possible {
    std::int64_t low = std::numeric_limits<std::int64_t>::min();
    std::int64_t high = std::numeric_limits<std::int64_t>::max();
    int zeroBits = 0;           ///< The number is a multiple of 2 to this power.
    std::optional<Names> texts; ///< Of a string; empty for "any".

    static Possible between(std::int64_t low, std::int64_t high, int zeroBits = 0) { return {low, high, zeroBits, {}}; }
    static Possible exactly(std::int64_t number);
    static Possible oneOf(Names texts) { return {0, 0, 0, std::move(texts)}; }
    static Possible condition(bool mayHold, bool mayFail) { return between(mayFail ? 0 : 1, mayHold ? 1 : 0); }

    bool isExact() const { return low == high; }
    bool mayHold() const { return high != 0; }
    bool mayFail() const { return low <= 0; }
};

/// What is known of the events in question. What is left empty can be anything.
struct Assumption {
    Assumption(const Vocabulary& names, engine::EventKind event, bool isOrdinary)
        : vocabulary(names), kind(event), ordinary(isOrdinary) {}

    const Vocabulary& vocabulary;
    engine::EventKind kind;
    bool ordinary; ///< As engine/events.h defines it for the kind.
    const SiteFacts* site = nullptr;
    const engine::Slot* slot = nullptr;
    std::optional<int> tasklet;
    std::optional<bool> write; ///< This and the next four are of an access.
    std::optional<bool> dma;
    std::optional<std::uint32_t> size;
    std::optional<engine::Object::Kind> object;
    const engine::Global* global = nullptr;
    std::optional<std::uint32_t> capacity; ///< Of a stack.
    std::optional<bool> release;           ///< Of an ordinary lock event.
};

Possible possibleValues(const Expression& expression, const Assumption& assumption);

} // namespace dpucheck::rules
