#pragma once

// Calls, returns and whatever else moves or offsets the stack pointer.

#include "engine/replay/replay.h"

namespace dpucheck::engine {

void call(Replay& replay, Tasklet& tasklet, Pc pc);
void returnFromCall(Replay& replay, Tasklet& tasklet, Pc pc);
/// A switch table, or a call that links through another register than r23.
void jump(Replay& replay, Tasklet& tasklet, Pc pc);

/// The tag of the address that the instruction at `pc` has just formed from r22.
Tag frameAddressTag(Replay& replay, Tasklet& tasklet, Pc pc, Address address);
/// r22 has been written.
void moveStackPointer(Replay& replay, Tasklet& tasklet, Pc pc);

} // namespace dpucheck::engine
