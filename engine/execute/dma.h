#pragma once

#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// Describes a DMA to the observer, and carries it out on the shadow state.
void dma(Replay& replay, Tasklet& tasklet, Pc pc);

} // namespace dpucheck::engine
