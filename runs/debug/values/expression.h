#pragma once

#include "adapters/source/syntax/source_file.h"
#include "debug/values/frames.h"

namespace dpucheck::debug {

/// A C expression without side effects. Beside the program's names it knows `me()`, `NR_TASKLETS`,
/// `DPU_MRAM_HEAP_POINTER`, the registers, and the simple macros of the frame's file.
class Expression {
public:
    /// Throws Error if it is none.
    explicit Expression(std::string_view text);

    /// Without a frame it sees the globals alone. Throws Error.
    Datum evaluate(const View& view, const Frame* frame) const;

private:
    std::shared_ptr<const adapters::LoneExpression> parsed_;
};

} // namespace dpucheck::debug
