#pragma once

// What lies at an address now, whatever pointer led there.

#include "engine/state/tasklet.h"

namespace dpucheck::engine {

struct MachineState;

Object objectAt(const MachineState& state, Space space, Address address);
Object objectOf(const Global& global);

/// The tasklet whose stack holds the address.
int stackOwner(const MachineState& state, Address address);
Object wholeStack(const Tasklet& owner);
/// The local at the address, or else the frame, or else the whole stack.
Object stackObjectAt(const MachineState& state, const Tasklet& owner, Address address);
bool isAboveLiveFrames(const MachineState& state, const Tasklet& owner, Address address);

} // namespace dpucheck::engine
