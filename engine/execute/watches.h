#pragma once

// What an access to a watched word means. See Watch.

#include "engine/replay/replay.h"

namespace dpucheck::engine {

void afterWatchedLoad(Replay& replay, Tasklet& tasklet, const Span& bytes);
/// `before` is what the whole word held.
void afterWatchedStore(Replay& replay, Tasklet& tasklet, Pc pc, const Span& bytes, const Value& value,
                       std::uint32_t before);

} // namespace dpucheck::engine
