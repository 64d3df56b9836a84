#pragma once

// The shadow call stack, and the objects in its frames.

#include "engine/replay/core.h"

namespace dpucheck::engine {

void call(Core& core, Tasklet& tasklet, Pc pc);
void returnFromCall(Core& core, Tasklet& tasklet, Pc pc);
/// A switch table, or a call that links through another register than r23.
void jump(Core& core, Tasklet& tasklet, Pc pc);

/// The tag of the address that the instruction at `pc` has just formed from r22.
Tag frameAddressTag(Core& core, Tasklet& tasklet, Pc pc, Address address);
/// r22 has been written.
void moveStackPointer(Core& core, Tasklet& tasklet, Pc pc);

} // namespace dpucheck::engine
