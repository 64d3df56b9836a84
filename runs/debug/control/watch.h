#pragma once

#include "debug/control/line_search.h"
#include "debug/values/frames.h"

namespace dpucheck::debug {

/// A variable to stop for, and for how long it is the one in question.
struct Watch {
    std::string name;
    Datum datum;
    const check::Executable* executable = nullptr;
    int tasklet = engine::kNoTasklet; ///< For a local: it lives while this call is at that depth.
    std::size_t depth = 0;
    engine::CallFrame call{};

    /// Throws Error unless it is in memory, or is a scalar local of that frame.
    static Watch of(const View& view, std::string name, const Datum& datum, const Frame* frame);
    bool isAlive(const engine::StateView& state) const;
    /// It has no address, so it is its value that is watched, wherever the compiler keeps it.
    bool isByValue() const { return !datum.isInMemory(); }
    /// Of one that is watched by value. Nothing unless its function is running, and the value is known.
    std::optional<std::uint64_t> valueIn(const View& view) const;
};

} // namespace dpucheck::debug
