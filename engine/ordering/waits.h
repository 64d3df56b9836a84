#pragma once

#include "engine/replay/core.h"

namespace dpucheck::engine {

/// The tasklet will repeat the instruction at `pc` until another one acts. Ends the launch if none can.
void spin(Core& core, Tasklet& tasklet, Pc pc);

/// Emits a wait event for each tasklet that is asleep or spinning.
void reportWaits(Core& core);

} // namespace dpucheck::engine
