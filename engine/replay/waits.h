#pragma once

#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// What a tasklet that is asleep or spinning waits for.
Waiter waiterOf(const MachineState& state, const Tasklet& tasklet);

/// Emits a wait event for each tasklet that is asleep or spinning. Returns whether the launch has ended well all
/// the same: they are workers that have parked themselves, and some tasklet has run `main` to its end.
bool reportWaits(Replay& replay);

} // namespace dpucheck::engine
