#pragma once

// The reads and writes of flags, in WRAM and in MRAM.

#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// Call before a load that may be of a flag takes effect.
void noteLook(Replay& replay, const Tasklet& tasklet, Pc pc, const Span& bytes);
/// Likewise before a fetch. If it is of a flag, the tasklet then follows the writers of that.
void noteFetchOfFlags(Replay& replay, Tasklet& tasklet, Pc pc, const Move& move);
/// Call after a DMA to MRAM.
void noteWriteOfFlags(Replay& replay, Tasklet& tasklet, Pc pc, const Move& move);

void acquireFlag(Replay& replay, Tasklet& tasklet, const Span& bytes);
void releaseFlag(Replay& replay, Tasklet& tasklet, Stamp store, const Span& bytes);

} // namespace dpucheck::engine
