#pragma once

// Turns what Races and Fetches find into events.

#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// Emits the race, unless it is the runtime's own affair. False if the load in it may count for nothing.
bool reportRace(Replay& replay, const Race& race, bool laterIsCurrent);
/// For races whose accesses both lie in the past.
void reportRaces(Replay& replay, const std::vector<Race>& races);

/// Those that may be meant, once the launch has shown which flags are polled and which reads validated.
void reportHeldRaces(Replay& replay);

/// An access of at most one WRAM word.
void noteRead(Replay& replay, const Tasklet& tasklet, Pc pc, Address address, unsigned size);
void noteWrite(Replay& replay, const Tasklet& tasklet, Pc pc, Address address, unsigned size,
               bool changesNothing = false);
/// Judges and closes the tasklet's fetches into `buffer`.
void settleFetches(Replay& replay, const Tasklet& tasklet, const Span& buffer);

/// Call before the blocks are freed.
void noteHeapReset(Replay& replay, const Tasklet& tasklet, Pc pc);
void reportResetRace(Replay& replay, Stamp reset, Side other);

} // namespace dpucheck::engine
