#pragma once

// The life of a launch and of its tasklets.

#include "engine/replay/core.h"

namespace dpucheck::engine {

void loadProgram(Core& core, const Program& program, const SourceEvidence* evidence);
void startLaunch(Core& core);
/// `outcome` is Idle if every tasklet has reached its end.
void endLaunch(Core& core, Machine::State outcome);
void raiseFault(Core& core, Tasklet& tasklet, Pc pc, FaultEvent& fault);
/// The `fault` instruction.
void executeFault(Core& core, Tasklet& tasklet, Pc pc);
/// Control leaves the program, after which the trace no longer says what runs.
void jumpWild(Core& core, Tasklet& tasklet, Pc pc, std::string description);

/// `boot`, `resume` and `stop`.
void schedule(Core& core, Tasklet& tasklet, Pc pc);
/// Deals with a record of a tasklet that should not be running. True if it is to be replayed after all.
bool wakeUnexpectedly(Core& core, Tasklet& tasklet);

} // namespace dpucheck::engine
