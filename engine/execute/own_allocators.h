#pragma once
// Follows the allocators that a project names. Their memory is the program's own, so it keeps its state.

#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// Call once the callee's frame is the top one.
void enterOwnAllocator(Replay& replay, Tasklet& tasklet);
void leaveOwnAllocator(Replay& replay, Tasklet& tasklet, const CallFrame& frame);

} // namespace dpucheck::engine
