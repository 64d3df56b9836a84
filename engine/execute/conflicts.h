#pragma once

// Turns what Races and Fetches find into events.

#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// Emits the race, unless it is the runtime's own affair.
void reportRace(Replay& replay, const Race& race, bool laterIsCurrent);
/// For races whose accesses both lie in the past.
void reportRaces(Replay& replay, const std::vector<Race>& races);

/// An access of at most one WRAM word.
void noteRead(Replay& replay, const Tasklet& tasklet, Pc pc, Address address, unsigned size);
void noteWrite(Replay& replay, const Tasklet& tasklet, Pc pc, Address address, unsigned size);
/// Judges and closes the tasklet's fetches into `buffer`.
void settleFetches(Replay& replay, const Tasklet& tasklet, const Span& buffer);

} // namespace dpucheck::engine
