#pragma once

#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// Emits each live buddy or fixed-size block that no global, live frame or reachable block points into.
void reportLeaks(Replay& replay);

} // namespace dpucheck::engine
