#pragma once

// The instructions by which tasklets wait for each other.

#include "engine/replay/replay.h"

namespace dpucheck::engine {

void acquire(Replay& replay, Tasklet& tasklet, Pc pc);
void release(Replay& replay, Tasklet& tasklet, Pc pc);
/// A byte of virtual mutexes has been stored.
void storeVirtualLocks(Replay& replay, Tasklet& tasklet, Pc pc, const Watch& watch, Address address,
                       std::uint8_t before, std::uint8_t after);
/// `boot`, `resume` and `stop`.
void schedule(Replay& replay, Tasklet& tasklet, Pc pc);
void reportLockOrders(Replay& replay);
/// Emits the locks still held by tasklets that have ended.
void reportAbandonedLocks(Replay& replay);

} // namespace dpucheck::engine
