#pragma once

#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// Describes a DMA to the observer, and carries it out on the shadow state.
void dma(Replay& replay, Tasklet& tasklet, Pc pc);
/// Some releases of `mram_write_unaligned` drop most of a long write.
void leaveUnalignedWrite(Replay& replay, const Tasklet& tasklet, const CallFrame& frame);

} // namespace dpucheck::engine
