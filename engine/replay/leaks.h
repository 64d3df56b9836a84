#pragma once

#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// Emits each live block that no global, live frame or reachable block points into, as LeakEvent has it.
void reportLeaks(Replay& replay);

} // namespace dpucheck::engine
