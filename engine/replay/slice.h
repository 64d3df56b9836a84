#pragma once

#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// Replays the steps from `step` on as long as quick paths take them, up to a limit. Returns the first that is left,
/// which is a step too: the last one is never taken.
const Step* replaySlices(MachineState& state, const Step* step, const Step* end);

} // namespace dpucheck::engine
