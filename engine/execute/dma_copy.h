#pragma once

// What a DMA does to the shadow of both memories.

#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// The `stray` bytes lie outside `object`. They arrive undefined, so that they matter only if they are relied on.
void copyFromMram(Replay& replay, Tasklet& tasklet, Pc pc, const Move& move, const Object& object, const Span& stray);
void copyToMram(Replay& replay, Tasklet& tasklet, Pc pc, const Move& move);

} // namespace dpucheck::engine
