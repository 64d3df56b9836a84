#pragma once

#include "engine/core.h"

namespace dpucheck {

/// Emits each live buddy or fixed-size block that no global, live frame or reachable block points into.
void reportLeaks(Core& core);

} // namespace dpucheck
