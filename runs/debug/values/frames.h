#pragma once
// The call stack of a tasklet, and the variables in it.

#include "debug/values/datum.h"

namespace dpucheck::debug {

/// One function that is under way, inlined or not.
struct Frame {
    int tasklet = engine::kNoTasklet;
    dpu::Pc pc = 0;
    const engine::Scope* scope = nullptr; ///< Null outside every function.
    std::size_t depth = 0;                ///< How many real calls are under way in it.
    dpu::Address stackPointer = 0;
    /// As they are in this frame. A callee may have saved them, or reused them.
    std::array<std::array<Byte, 4>, dpu::kZeroRegister> registers;
};

/// Innermost first, and without the runtime's unless there are no others.
std::vector<Frame> framesOf(const View& view, int tasklet);
/// Of the function that it is really in, be it the runtime's.
Frame innermostFrameOf(const View& view, int tasklet);
/// Those in scope, outermost block first.
std::vector<NamedDatum> localsOf(const View& view, const Frame& frame);
/// The innermost of that name.
std::optional<Datum> localNamed(const View& view, const Frame& frame, std::string_view name);
std::vector<NamedDatum> globalsOf(const View& view);
std::vector<NamedDatum> registersOf(const View& view, const Frame& frame);

} // namespace dpucheck::debug
