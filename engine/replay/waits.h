#pragma once

#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// Emits a wait event for each tasklet that is asleep or spinning.
void reportWaits(Replay& replay);

} // namespace dpucheck::engine
