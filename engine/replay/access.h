#pragma once

// Loads and stores in full, for whatever the replay loop's quick paths leave alone.

#include "engine/replay/core.h"

namespace dpucheck::engine {

/// Works out the facts of a WRAM access whose `address`, `size`, `write`, `dma` and `misaligned` are set, and
/// emits it if it is unusual or `wanted`.
void describeWramAccess(Core& core, Tasklet& tasklet, Pc pc, Pointer pointer, AccessEvent& event, bool wanted);

void load(Core& core, Tasklet& tasklet, Pc pc, std::uint64_t result);
void store(Core& core, Tasklet& tasklet, Pc pc);

} // namespace dpucheck::engine
