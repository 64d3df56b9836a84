#pragma once

// Compares what the host and the DPU have put into MRAM with what the other has taken out.

#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// The host's copy lies in one variable, or in none.
void noteCopyOfMram(Replay& replay, const Span& span, bool toDpu);
/// Before a launch, and before the program is replaced: the host has now fetched all that it wants of the last one.
void weighFetches(Replay& replay);
/// At the end of a launch.
void reportOverruns(Replay& replay);
/// The program will not run again.
void reportLeftBytes(Replay& replay);

/// What each stretch of MRAM has been used for.
std::vector<Usage::OfMram> mapOfMram(const MachineState& state);

} // namespace dpucheck::engine
