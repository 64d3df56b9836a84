#pragma once

#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// Follows an instruction of a helper program or of the debugger: pcs, flags and register values, and no more.
/// Helpers put back what they change, so the shadow state stays as the program left it.
/// With `copiesForHost`, what it writes to MRAM is the host's input.
void replayForeign(Replay& replay, const Step& step, bool copiesForHost = false);

} // namespace dpucheck::engine
