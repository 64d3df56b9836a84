#pragma once

// Register instructions in full, for whatever the replay loop's quick paths leave alone.

#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// For an instruction that `isComputation`. `flags` are the tasklet's before it.
void compute(Replay& replay, Tasklet& tasklet, Pc pc, std::uint64_t result, std::uint32_t flags);
/// `mul_step`, `div_step`, `movd` and `swapd`.
void computePair(Replay& replay, Tasklet& tasklet, Pc pc, std::uint64_t result);

} // namespace dpucheck::engine
