#pragma once

// Quick paths for a user's mutex whose ordinary uses nobody wants to hear of. Like those of quick_paths.h, they change
// nothing unless they return true.

#include "engine/replay/quick_paths.h"

namespace dpucheck::engine {

/// kNoLock unless it is a mutex, and the tasklet has time for one more tick.
QUICK LockId plainMutexOf(const MachineState& state, const Tasklet& tasklet, const Op& op) {
    const Value& number = registerAt(tasklet, op.leftAt);
    const LockId id = foldedBit(number.bits + op.immediate);
    return (number.undefined & 0xffff) == 0 && tasklet.epoch < kLastEpoch - kEpochTick && state.locks.isMutex(id)
               ? id
               : kNoLock;
}

/// `at` is the tasklet's count of instructions, with this one.
QUICK bool quickTake(MachineState& state, Tasklet& tasklet, const Op& op, std::uint64_t at) {
    const LockId id = plainMutexOf(state, tasklet, op);
    if (id == kNoLock || state.lockOrders.holdsAny(tasklet)) [[unlikely]]
        return false;
    const Site site = tasklet.site(op.slot);
    state.locks.take(id, tasklet, site, at, op.successors[1] != op.slot, true);
    tasklet.tick();
    state.lockOrders.hold(tasklet, id, site);
    return true;
}

/// A failed attempt, after which the tasklet tries again.
QUICK bool quickWait(MachineState& state, const Tasklet& tasklet, const Op& op) {
    const LockId id = plainMutexOf(state, tasklet, op);
    if (id == kNoLock || state.locks[id].holder == kNoTasklet || !state.scheduler.runsWithout(tasklet)) [[unlikely]]
        return false;
    state.locks.countSpin(id);
    state.locks.addSpinner(id, tasklet);
    state.scheduler.spinOnLock(tasklet, tasklet.site(op.slot), id);
    return true;
}

QUICK bool quickGive(MachineState& state, Tasklet& tasklet, const Op& op) {
    const LockId id = plainMutexOf(state, tasklet, op);
    if (id == kNoLock || state.locks[id].holder != tasklet.id) [[unlikely]]
        return false;
    state.scheduler.wake(state.locks.give(id, tasklet, tasklet.site(op.slot), true));
    tasklet.tick();
    state.lockOrders.give(tasklet.id, id, false);
    return true;
}

} // namespace dpucheck::engine
