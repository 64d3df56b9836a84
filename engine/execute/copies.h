#pragma once
// Calls of `memcpy` and its kin, which show as a whole what their loads and stores do not.

#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// `pc` is the user's call, and the arguments are in their registers.
void enterCopy(Replay& replay, Tasklet& tasklet, Pc pc, Roles callee);
/// Only now is the string's length known.
void leaveStringCopy(Replay& replay, Tasklet& tasklet, const CallFrame& frame);

} // namespace dpucheck::engine
