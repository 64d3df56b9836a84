#pragma once

#include "adapters/source/syntax/source_file.h"
#include "debug/values/frames.h"

namespace dpucheck::debug {

/// A C expression without side effects. Beside the program's names it knows `me()`, `NR_TASKLETS`,
/// `DPU_MRAM_HEAP_POINTER`, the registers, and the macros of its sources. `first@4` and `pointer,4` are arrays.
class Expression {
public:
    /// Throws Error if it is none.
    explicit Expression(std::string_view text);

    /// Without a frame it sees the globals alone. Throws Error.
    Datum evaluate(const View& view, const Frame* frame) const;

private:
    struct Parsed;

    std::string text_;
    mutable std::map<const check::Executable*, std::shared_ptr<const Parsed>> expanded_;
};

/// A text with expressions in braces.
class Message {
public:
    /// Throws Error if one of them is none.
    explicit Message(std::string_view text);

    /// One that has no value says why in its place.
    std::string text(const View& view, const Frame* frame) const;

private:
    std::vector<std::pair<std::string, std::optional<Expression>>> parts_;
};

} // namespace dpucheck::debug
