#pragma once

// The three allocators, followed at the entry and return of their functions.

#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// The tasklet's top frame has an allocator's role, and has just been entered.
void enterAllocator(Replay& replay, Tasklet& tasklet);
/// `buddy_realloc` is about to call a function with these roles. That of the SDK frees the block first, and then
/// copies it even if it has found no new one.
void noteCallOfRealloc(Replay& replay, const Tasklet& tasklet, Roles callee);
void leaveAllocator(Replay& replay, Tasklet& tasklet, const CallFrame& frame);
/// The tasklet faults: emits a failed allocation if it is inside `mem_alloc`.
void reportFailedAllocation(Replay& replay, Tasklet& tasklet);

} // namespace dpucheck::engine
