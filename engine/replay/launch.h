#pragma once

// How a launch begins and ends.

#include "engine/replay/replay.h"

namespace dpucheck::engine {

void startLaunch(Replay& replay);
/// Ends the launch if no tasklet can act any more.
void endLaunchIfStuck(Replay& replay);
/// The probe has its proof.
void endLoopingLaunch(Replay& replay);
void raiseFault(Replay& replay, Tasklet& tasklet, Pc pc, FaultEvent& fault);
/// The `fault` instruction.
void executeFault(Replay& replay, Tasklet& tasklet, Pc pc);
/// Control leaves the program, after which the trace no longer says what runs.
void jumpWild(Replay& replay, Tasklet& tasklet, Pc pc, FaultEvent::Cause cause, Pc target = 0);
/// Deals with a record of a tasklet that should not be running. True if it is to be replayed after all.
bool wakeUnexpectedly(Replay& replay, Tasklet& tasklet);

/// Whether it ran `main`, and neither runs nor sleeps.
bool hasEnded(const MachineState& state, const Tasklet& tasklet);

/// Says where each tasklet is, since the run is stopped from outside.
void reportStop(Replay& replay);

} // namespace dpucheck::engine
