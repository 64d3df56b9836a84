#pragma once

#include "engine/replay/core.h"

namespace dpucheck::engine {

/// Emits each live buddy or fixed-size block that no global, live frame or reachable block points into.
void reportLeaks(Core& core);

} // namespace dpucheck::engine
