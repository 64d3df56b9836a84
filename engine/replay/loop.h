#pragma once

#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// Replays the program's instructions up to the first record that is no step. Returns that record.
const Step* replayProgram(Replay& replay, const Step* step, const Step* end);

} // namespace dpucheck::engine
