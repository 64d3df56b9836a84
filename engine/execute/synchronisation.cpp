#include "engine/execute/synchronisation.h"

#include "engine/execute/uses.h"
#include "engine/replay/launch.h"

#include <bit>

namespace dpucheck::engine {
namespace {

using Action = LockEvent::Action;

LockEvent eventOf(const MachineState& state, const Lock& lock, Action action) {
    LockEvent event;
    if (lock.holder != kNoTasklet)
        event.heldFor = state.tasklets[lock.holder].instructions - lock.takenAt;
    event.action = action;
    event.lockKind = lock.kind == LockKind::Mutex     ? LockEvent::Kind::Mutex
                     : lock.kind == LockKind::Virtual ? LockEvent::Kind::VirtualMutex
                     : lock.kind == LockKind::Other   ? LockEvent::Kind::Other
                                                      : LockEvent::Kind::Runtime;
    event.name = lock.name;
    event.held = lock.holder != kNoTasklet;
    event.tried = lock.tried;
    event.released = lock.released;
    return event;
}

/// The variable of the `__sync` built-in that the tasklet is in, if it is. They all share one lock, which must order
/// only those on the same variable.
std::optional<Span> atomicOf(const MachineState& state, const Tasklet& tasklet) {
    const CallFrame* frame = state.stacks.top(tasklet);
    const bool isInside = frame != nullptr && (state.code->at(pcOf(frame->entry)).entryRoles & kAtomic) != 0;
    return isInside ? std::optional(spanOf(Space::Wram, frame->arguments[0], 1)) : std::nullopt;
}

/// The argument of the `barrier_wait` that the tasklet is in, if it is.
std::optional<Address> barrierOf(const MachineState& state, const Tasklet& tasklet) {
    const CallFrame* frame = state.stacks.top(tasklet);
    const bool isInside = frame != nullptr && (state.code->at(pcOf(frame->entry)).entryRoles & kBarrier) != 0;
    return isInside ? std::optional(frame->arguments[0]) : std::nullopt;
}

void arrive(Replay& replay, const Tasklet& tasklet, Pc pc, Address barrier) {
    replay.looks.noteBarrier(tasklet);
    const auto rival = replay.barriers.arrive(barrier, tasklet, tasklet.site(pc));
    if (!rival && !replay.code->wanted().barrier)
        return;
    BarrierEvent event;
    if (const Global* global = replay.program().globalAt(Space::Wram, barrier))
        event.name = {pathWithin(*global, barrier - global->address, kWramBytes)};
    event.arrived = replay.barriers.waiting(barrier);
    event.count = replay.barriers.count(barrier);
    if (rival) {
        event.rival = rival->tasklet;
        event.rivalSite = rival->stamp.site;
    }
    replay.emit(event, tasklet, pc);
}

void take(Replay& replay, Tasklet& tasklet, Pc pc, LockId id, bool tried) {
    const Lock& lock = replay.locks[id];
    if (replay.code->wanted().lock) {
        LockEvent event = eventOf(replay, lock, Action::Acquire);
        event.tried = tried;
        replay.emit(event, tasklet, pc);
    }
    bool isAtomic = false;
    if (lock.kind == LockKind::Other)
        if (const std::optional<Span> atomic = atomicOf(replay, tasklet)) {
            replay.flags.acquire(tasklet, *atomic);
            isAtomic = true;
        }
    // A semaphore orders a give before a take, and nothing else.
    const bool follows = lock.orders() && !isAtomic && (replay.code->at(pc).roles & kSemaphoreGive) == 0;
    if (lock.kind != LockKind::Mutex)
        if (const std::optional<Address> barrier = barrierOf(replay, tasklet))
            arrive(replay, tasklet, pc, *barrier);
    replay.locks.take(id, tasklet, tasklet.site(pc), tasklet.instructions, tried, follows);
    if (lock.isUsersMutex()) {
        replay.lockOrders.take(tasklet, id, tasklet.site(pc), tried, replay.moment());
        replay.tick(tasklet);
    } else if (lock.orders()) {
        replay.lockOrders.notePhase(tasklet);
        if (const Roles roles = replay.code->at(pc).roles; (roles & (kSemaphoreTake | kSemaphoreGive)) != 0)
            replay.lockOrders.noteSemaphore(tasklet, (roles & kSemaphoreTake) != 0);
    }
}

/// Start-up code clears every bit.
bool isInMain(const MachineState& state, const Tasklet& tasklet, Pc pc) {
    return (state.contexts.rolesAt(tasklet.site(pc)) & kMain) != 0;
}

void reportRelease(Replay& replay, const Tasklet& tasklet, Pc pc, LockId id) {
    const Lock& lock = replay.locks[id];
    LockEvent event = eventOf(replay, lock, Action::Release);
    if (lock.holder == kNoTasklet && replay.locks.takeRobbery(id, tasklet)) {
        // Handing a lock over is legal. That its holder still thought it had it shows that this one was no hand-over.
        event.tasklet = lock.robber;
        event.site = lock.robbery;
        event.released = kNoSite;
        replay.emit(event);
    } else {
        replay.emit(event, tasklet, pc);
    }
}

void give(Replay& replay, Tasklet& tasklet, Pc pc, LockId id) {
    const Lock& lock = replay.locks[id];
    if ((lock.holder == kNoTasklet || replay.code->wanted().lock) && isInMain(replay, tasklet, pc))
        reportRelease(replay, tasklet, pc, id);
    if (lock.holder == kNoTasklet)
        return;
    if (lock.isUsersMutex())
        replay.lockOrders.give(lock.holder, id, lock.holder != tasklet.id);
    if (lock.kind == LockKind::Other)
        if (const std::optional<Span> atomic = atomicOf(replay, tasklet))
            replay.flags.release(tasklet, *atomic);
    const bool publishes = lock.orders() && (replay.code->at(pc).roles & kSemaphoreTake) == 0;
    replay.scheduler.wake(replay.locks.give(id, tasklet, tasklet.site(pc), publishes));
    if (publishes)
        replay.tick(tasklet);
}

void spin(Replay& replay, const Tasklet& tasklet, Pc pc, LockId id) {
    replay.locks.addSpinner(id, tasklet);
    replay.scheduler.spinOnLock(tasklet, tasklet.site(pc), id);
    endLaunchIfStuck(replay);
}

[[gnu::always_inline]] inline LockId lockAt(Replay& replay, Tasklet& tasklet, Pc pc) {
    const Op& op = replay.code->op(pc);
    const Value& number = tasklet.registers[op.left];
    if ((number.undefined & 0xffff) != 0) [[unlikely]]
        useUndefined(replay, tasklet, pc, UseEvent::Purpose::Address, number.origin);
    tasklet.undefinedFlags &= ~Tasklet::kZero;
    const LockId id = foldedBit(number.bits + op.immediate);
    if (replay.locks[id].kind == LockKind::Other && (replay.code->at(pc).roles & kMutex) != 0) [[unlikely]]
        replay.locks.noteMutex(id);
    return id;
}

} // namespace

void acquire(Replay& replay, Tasklet& tasklet, Pc pc) {
    const LockId id = lockAt(replay, tasklet, pc);
    if ((tasklet.flags & Tasklet::kZero) != 0) {
        take(replay, tasklet, pc, id, replay.code->op(pc).successors[1] != pc);
        return;
    }
    replay.locks.countSpin(id);
    // The holder of a guard lets go of it even while it waits for a virtual mutex.
    if (const Lock& lock = replay.locks[id];
        tasklet.pc == pc && lock.kind != LockKind::Guard && lock.holder != kNoTasklet)
        spin(replay, tasklet, pc, id);
}

void release(Replay& replay, Tasklet& tasklet, Pc pc) {
    give(replay, tasklet, pc, lockAt(replay, tasklet, pc));
}

void storeVirtualLocks(Replay& replay, Tasklet& tasklet, Pc pc, const Watch& watch, Address address,
                       std::uint8_t before, std::uint8_t after) {
    for (unsigned bit = 0; bit < 8; ++bit) {
        if ((~before & after) >> bit & 1)
            take(replay, tasklet, pc, replay.locks.virtualAt(watch, address, bit), false);
        else if ((before & ~after) >> bit & 1)
            give(replay, tasklet, pc, replay.locks.virtualAt(watch, address, bit));
    }
    if (before != after) {
        replay.scheduler.wake(replay.locks.takeSpinnersAt(address));
        return;
    }
    // An unchanged byte does not show which of its bits was meant.
    const Roles roles = replay.contexts.rolesAt(tasklet.site(pc));
    if ((roles & kVirtualLock) != 0 && before != 0) {
        const LockId held = replay.locks.virtualAt(watch, address, std::countr_zero(before));
        replay.locks.countSpin(held);
        spin(replay, tasklet, pc, held);
    } else if ((roles & kVirtualUnlock) != 0 && isInMain(replay, tasklet, pc)) {
        LockEvent event = eventOf(replay, {.kind = LockKind::Virtual, .name = {watch.name}}, Action::Release);
        replay.emit(event, tasklet, pc);
    }
}

void schedule(Replay& replay, Tasklet& tasklet, Pc pc) {
    const Instruction& instruction = replay.code->at(pc).instruction;
    if (instruction.opcode == Opcode::Stop) {
        const bool ends = tasklet.pc == replay.program().exit || !isInMain(replay, tasklet, pc);
        replay.scheduler.stop(tasklet, tasklet.site(pc), ends);
        endLaunchIfStuck(replay);
        return;
    }
    tasklet.undefinedFlags &= ~Tasklet::kZero;
    const unsigned id = tasklet.targetOf(instruction);
    if (id >= replay.chip.threads)
        return;
    Tasklet& target = replay.tasklets[id];
    if ((tasklet.flags & Tasklet::kZero) == 0) {
        if (tasklet.pc == pc && replay.scheduler.isRunning(target)) {
            replay.scheduler.spinOnResume(tasklet, tasklet.site(pc));
            endLaunchIfStuck(replay);
        }
        return;
    }
    if (instruction.opcode == Opcode::Resume && (replay.contexts.rolesAt(tasklet.site(pc)) & kWaitingRoles) == 0) {
        tasklet.clock.join(target.clock); // That it can be resumed shows that it has done its work.
        replay.tick(target);
    }
    target.clock.join(tasklet.clock);
    if ((replay.code->at(pc).roles & kSemaphoreGive) != 0) // A give passes on the earlier ones without knowing of them.
        replay.locks.passOnWaiting(tasklet, target.clock);
    if (const std::optional<Address> barrier = barrierOf(replay, tasklet))
        replay.barriers.wake(*barrier, tasklet);
    replay.lockOrders.notePhase(target);
    replay.tick(tasklet);
    if (instruction.opcode == Opcode::Boot)
        replay.boot(target);
    else
        replay.scheduler.run(target);
}

void reportLockOrders(Replay& replay) {
    for (const LockOrders::Ring& ring : replay.lockOrders.rings()) {
        // The same one in whichever order they ran.
        const auto own = std::ranges::max_element(
            ring, {}, [&](const LockOrders::Nesting& link) { return replay.contexts.userPc(link.innerSite); });
        const LockOrders::Nesting& other = own + 1 == ring.end() ? ring.front() : own[1];
        LockOrderEvent event;
        event.tasklet = own->tasklet;
        event.site = own->innerSite;
        event.outer = replay.locks[own->outer].name;
        event.inner = replay.locks[own->inner].name;
        event.outerSite = own->outerSite;
        event.otherTasklet = other.tasklet;
        event.otherInner = replay.locks[other.inner].name;
        event.otherSite = other.innerSite;
        event.length = ring.size();
        replay.emitAsOf(event, own->moment);
    }
}

void reportAbandonedLocks(Replay& replay) {
    replay.locks.forEach([&](const Lock& lock) {
        if (lock.holder == kNoTasklet || !hasEnded(replay, replay.tasklets[lock.holder]))
            return;
        LockEvent event = eventOf(replay, lock, Action::Abandon);
        event.tasklet = lock.holder;
        event.site = lock.taken;
        replay.emit(event);
    });
}

} // namespace dpucheck::engine
