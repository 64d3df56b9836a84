#pragma once

// Loads and stores in full, for whatever the replay loop's quick paths leave alone.

#include "engine/pointers/provenance.h"
#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// Works out the facts of a WRAM access whose `address`, `size`, `write`, `dma` and `misaligned` are set, and
/// emits it if it is unusual or `wanted`.
void describeWramAccess(Replay& replay, Tasklet& tasklet, Pc pc, Pointer pointer, AccessEvent& event, bool wanted);

void load(Replay& replay, Tasklet& tasklet, Pc pc, std::uint64_t result);
void store(Replay& replay, Tasklet& tasklet, Pc pc);

} // namespace dpucheck::engine
