#pragma once

// What an access to a watched word means. See Watch.

#include "engine/replay/replay.h"

namespace dpucheck::engine {

void beforeWatchedLoad(Replay& replay, Tasklet& tasklet, Address address);
/// `before` is what the whole word held.
void afterWatchedStore(Replay& replay, Tasklet& tasklet, Pc pc, Address address, const Value& value,
                       std::uint32_t before);

} // namespace dpucheck::engine
