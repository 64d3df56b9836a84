#pragma once

// Races on MRAM reads. Programs fetch whole blocks, of which the tail may be another tasklet's to write. So a
// fetch counts as a read only of the words that were loaded from it, and is judged when that is known: once its
// buffer is reused or gone. Words that were loaded and then overwritten do not count unless they are written
// back, since shifting a block within its buffer is no reliance on it.

#include "engine/replay/core.h"

namespace dpucheck::engine {

/// Call before the buffer's cells are overwritten.
Fetch& beginFetch(Core& core, Tasklet& tasklet, Pc pc, Address wram, Address mram, std::uint32_t size);
/// Notes a write to MRAM on the open fetches of other tasklets that it is not ordered with.
void noteWriteOnFetches(Core& core, const Tasklet& writer, Stamp stamp, const Span& mram);
/// Judges and closes the tasklet's fetches into `wram`.
void settleFetches(Core& core, Tasklet& tasklet, const Span& wram);

} // namespace dpucheck::engine
