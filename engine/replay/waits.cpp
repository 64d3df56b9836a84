#include "engine/replay/waits.h"

#include "engine/replay/launch.h"

namespace dpucheck::engine {

Waiter waiterOf(const MachineState& state, const Tasklet& tasklet) {
    using Kind = Waiter::Kind;
    const Site site = state.scheduler.waitSite(tasklet);
    Waiter waiter{tasklet.id, site, state.contexts.userPc(site)};
    state.locks.forEach([&](const Lock& lock) {
        if ((lock.spinners & tasklet.bit) == 0)
            return;
        waiter.kind = Kind::Mutex;
        waiter.name = lock.name;
        waiter.blocker = lock.holder;
        waiter.blockerSite = lock.taken;
    });
    const Roles roles = state.contexts.rolesAt(site);
    waiter.isParked = !state.scheduler.isRunning(tasklet) && (roles & kWaitingRoles) == 0;
    if ((roles & kWaitingRoles) == 0)
        return waiter;
    waiter.kind = (roles & kBarrier) != 0     ? Kind::Barrier
                  : (roles & kHandshake) != 0 ? Kind::Handshake
                                              : Kind::Semaphore;
    for (const CallFrame& frame : state.stacks.of(tasklet)) {
        const Roles entered = state.code->at(pcOf(frame.entry)).entryRoles;
        if ((entered & kWaitingRoles) == 0)
            continue;
        const Global* global = state.program().globalAt(Space::Wram, frame.arguments[0]);
        if (waiter.kind != Kind::Handshake && global != nullptr) {
            waiter.name = {pathWithin(*global, frame.arguments[0] - global->address, kWramBytes)};
        } else if ((entered & kHandshakeWait) != 0 && frame.arguments[0] < state.chip.threads) {
            const Tasklet& notifier = state.tasklets[frame.arguments[0]];
            waiter.blocker = notifier.id;
            waiter.blockerSite = state.scheduler.isAlive(notifier) ? state.scheduler.waitSite(notifier) : kNoSite;
        }
    }
    return waiter;
}

bool reportWaits(Replay& replay) {
    std::vector<Waiter> waiters;
    WaitEvent event;
    for (const Tasklet& tasklet : replay.threads()) {
        if (replay.scheduler.isAlive(tasklet))
            waiters.push_back(waiterOf(replay, tasklet));
        event.ended |= hasEnded(replay, tasklet) ? tasklet.bit : 0;
    }
    event.all = waiters;
    for (const Waiter& waiter : waiters) {
        event.tasklet = waiter.tasklet;
        event.site = waiter.site;
        event.own = waiter;
        replay.emit(event);
    }
    return event.ended != 0 && std::ranges::all_of(waiters, &Waiter::isParked);
}

} // namespace dpucheck::engine
