#pragma once

#include "engine/replay/core.h"

namespace dpucheck::engine {

/// Replays the program's instructions up to the first record that is no step. Returns that record.
const Step* replay(Core& core, const Step* step, const Step* end);

} // namespace dpucheck::engine
