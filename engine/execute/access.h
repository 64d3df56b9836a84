#pragma once

// Loads and stores in full, for whatever the replay loop's quick paths leave alone.

#include "engine/pointers/provenance.h"
#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// Works out the facts of a WRAM access whose `address`, `size`, `write`, `dma` and `misaligned` are set, and
/// emits it if it is unusual or `wanted`.
void describeWramAccess(Replay& replay, Tasklet& tasklet, Pc pc, Pointer pointer, AccessEvent& event, bool wanted);

/// The same, where it is known what the access was meant for.
void reportWramAccess(Replay& replay, Tasklet& tasklet, Pc pc, const Referent& referent, AccessEvent& event,
                      bool wanted = false);
/// The row or member that one side of the DMA at `pc` has strayed from, if it has.
std::optional<Referent> strayOfDma(Replay& replay, const Tasklet& tasklet, Pc pc, const Span& side, bool writes);

void load(Replay& replay, Tasklet& tasklet, Pc pc, std::uint64_t result);
void store(Replay& replay, Tasklet& tasklet, Pc pc);

} // namespace dpucheck::engine
