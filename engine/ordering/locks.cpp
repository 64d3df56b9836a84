#include "engine/ordering/locks.h"

#include "base/text.h"
#include "engine/ordering/races.h"
#include "engine/ordering/waits.h"

#include <bit>
#include <utility>

namespace dpucheck::engine {
namespace {

using Action = LockEvent::Action;

std::pair<Lock::Kind, std::string> classify(const Program& program, std::string_view name) {
    const auto strip = [&](std::string_view prefix) {
        const bool fits = name.starts_with(prefix);
        name.remove_prefix(fits ? prefix.size() : 0);
        return fits;
    };
    Lock::Kind kind = Lock::Kind::Other;
    strip("__atomic_bit_");
    if (strip("hw_mutexes_"))
        kind = program.findGlobal(base::concat("vmutex_", name)) != nullptr ? Lock::Kind::Guard : Lock::Kind::Mutex;
    else if (strip("mutex_"))
        kind = Lock::Kind::Mutex;
    else if (strip("barrier_") || strip("semaphore_") || name == "__handshake")
        kind = Lock::Kind::Waiting;
    else if (name == "__stdout_buffer_lock" || name == "__heap_pointer" || name == "__buddy_lock" ||
             name == "__fsb_lock")
        kind = Lock::Kind::Private;
    return {kind, std::string(name)};
}

/// How far below its symbol a lock's bit is. The open LLVM 8 linker relocates `.atomic` as if it were code, in
/// units of 8 bytes from IRAM's base, which shows in the constant that start-up code has for the first lock.
std::uint32_t relocationShortfall(const Program& program, const Code& code) {
    if (program.locks.empty())
        return 0;
    const std::uint32_t first = std::ranges::min(program.locks, {}, &Program::LockSymbol::bit).bit;
    for (std::size_t pc = 0; pc < code.size(); ++pc)
        if (code.at(pc).instruction.right.immediate == (0xf0000000 + first - 0x80000000) / 8)
            return first - first / 8;
    return 0;
}

bool orders(const Lock& lock) {
    return lock.kind < Lock::Kind::Private;
}

LockEvent eventOf(const Core& core, const Lock& lock, Action action) {
    LockEvent event;
    event.action = action;
    event.lockKind = lock.kind == Lock::Kind::Mutex     ? LockEvent::Kind::Mutex
                     : lock.kind == Lock::Kind::Virtual ? LockEvent::Kind::VirtualMutex
                     : lock.kind == Lock::Kind::Other   ? LockEvent::Kind::Other
                                                        : LockEvent::Kind::Runtime;
    event.name = nameOf(core.locks, lock);
    event.held = lock.holder != kNoTasklet;
    event.tried = lock.tried;
    event.released = lock.released;
    return event;
}

void take(Core& core, Tasklet& tasklet, Pc pc, Lock& lock, bool tried) {
    const Roles roles = core.code.at(pc).roles;
    lock.tried = tried;
    if (core.wanted.lock) {
        LockEvent event = eventOf(core, lock, Action::Acquire);
        core.emit(event, tasklet, pc);
    }
    lock.holder = tasklet.id;
    lock.taken = tasklet.site(pc);
    lock.robbed &= ~tasklet.bit;
    ++lock.usage.acquisitions;
    // A semaphore orders a give before a take, and nothing else.
    if (orders(lock) && (roles & kSemaphoreGive) == 0)
        tasklet.clock.join(lock.clock);
}

void reportRelease(Core& core, Tasklet& tasklet, Pc pc, Lock& lock) {
    if ((core.contexts.rolesAt(tasklet.site(pc)) & kMain) == 0)
        return; // Start-up code clears every bit.
    LockEvent event = eventOf(core, lock, Action::Release);
    if (lock.holder == kNoTasklet && (lock.robbed & tasklet.bit) != 0) {
        // Handing a lock over is legal. That its holder still thought it had it shows that this one was no hand-over.
        lock.robbed &= ~tasklet.bit;
        event.tasklet = lock.robber;
        event.site = lock.robbery;
        event.released = kNoSite;
        core.emit(event);
    } else {
        core.emit(event, tasklet, pc);
    }
}

void give(Core& core, Tasklet& tasklet, Pc pc, Lock& lock) {
    if (lock.holder == kNoTasklet || core.wanted.lock)
        reportRelease(core, tasklet, pc, lock);
    if (lock.holder == kNoTasklet)
        return;
    if (lock.holder != tasklet.id) {
        lock.robbed |= 1U << lock.holder;
        lock.robber = tasklet.id;
        lock.robbery = tasklet.site(pc);
    }
    lock.holder = kNoTasklet;
    lock.released = tasklet.site(pc);
    core.spinning &= ~lock.spinners;
    lock.spinners = 0;
    if (orders(lock) && (core.code.at(pc).roles & kSemaphoreTake) == 0) {
        lock.clock.join(tasklet.clock);
        tick(core, tasklet);
    }
}

[[gnu::always_inline]] inline Lock& lockAt(Core& core, Tasklet& tasklet, Pc pc) {
    const Op& op = core.code.op(pc);
    const Value& number = tasklet.registers[op.left];
    if ((number.undefined & 0xffff) != 0) [[unlikely]]
        useUndefined(core, tasklet, pc, UseEvent::Purpose::Address, number.origin);
    tasklet.undefinedFlags &= ~Tasklet::kZero;
    Lock& lock = core.locks.bits[foldedBit(number.bits + op.immediate)];
    if (lock.kind == Lock::Kind::Other && (core.code.at(pc).roles & kMutex) != 0) [[unlikely]]
        lock.kind = Lock::Kind::Mutex; // A bit that the program picked by number.
    return lock;
}

} // namespace

Locks locksOf(const Program& program, const Code& code) {
    Locks locks;
    const std::uint32_t shortfall = relocationShortfall(program, code);
    for (const Program::LockSymbol& symbol : program.locks) {
        const auto [kind, name] = classify(program, symbol.name);
        for (std::uint32_t i = 0; i < symbol.count && symbol.bit < kLockBits && i < kLockBits - symbol.bit; ++i) {
            const std::uint32_t bit = symbol.bit + i - shortfall;
            // Barriers and semaphores sign-extend their lock's number, which the hardware folds to 255 - n.
            for (const std::uint32_t used : {bit, kind == Lock::Kind::Waiting && bit >= 128 ? 255 - bit : bit}) {
                locks.bits[used].kind = kind;
                locks.bits[used].name = symbol.count > 1 ? base::concat(name, '[', i, ']') : name;
            }
        }
    }
    return locks;
}

std::string nameOf(const Locks& locks, const Lock& lock) {
    return !lock.name.empty() ? lock.name : base::concat("atomic bit ", &lock - locks.bits.data());
}

void acquire(Core& core, Tasklet& tasklet, Pc pc) {
    Lock& lock = lockAt(core, tasklet, pc);
    const bool waits = core.code.op(pc).successors[1] == pc;
    if ((tasklet.flags & Tasklet::kZero) != 0) {
        take(core, tasklet, pc, lock, !waits);
        return;
    }
    ++lock.usage.spins;
    // The holder of a guard lets go of it even while it waits for a virtual mutex.
    if (tasklet.pc == pc && lock.kind != Lock::Kind::Guard && lock.holder != kNoTasklet) {
        lock.spinners |= tasklet.bit;
        tasklet.spins = &lock.usage.spins;
        spin(core, tasklet, pc);
    }
}

void release(Core& core, Tasklet& tasklet, Pc pc) {
    give(core, tasklet, pc, lockAt(core, tasklet, pc));
}

void storeVirtualLocks(Core& core, Tasklet& tasklet, Pc pc, const Watches::Range& range, Address address,
                       std::uint8_t before, std::uint8_t after) {
    const auto lockOf = [&](unsigned bit) -> Lock& {
        const auto [entry, isNew] = core.locks.virtuals.try_emplace(8 * address + bit);
        if (isNew) {
            entry->second.kind = Lock::Kind::Virtual;
            entry->second.name = base::concat(range.name, '[', 8 * (address - range.begin) + bit, ']');
        }
        return entry->second;
    };
    for (unsigned bit = 0; bit < 8; ++bit) {
        if ((~before & after) >> bit & 1)
            take(core, tasklet, pc, lockOf(bit), false);
        else if ((before & ~after) >> bit & 1)
            give(core, tasklet, pc, lockOf(bit));
    }
    if (before != after) {
        for (auto entry = core.locks.virtuals.lower_bound(8 * address);
             entry != core.locks.virtuals.end() && entry->first / 8 == address; ++entry)
            core.spinning &= ~std::exchange(entry->second.spinners, 0);
        return;
    }
    // An unchanged byte does not show which of its bits was meant.
    const Roles roles = core.contexts.rolesAt(tasklet.site(pc));
    if ((roles & kVirtualLock) != 0 && before != 0) {
        Lock& held = lockOf(std::countr_zero(before));
        ++held.usage.spins;
        held.spinners |= tasklet.bit;
        tasklet.spins = &held.usage.spins;
        spin(core, tasklet, pc);
    } else if ((roles & kVirtualUnlock) != 0) {
        Lock unheld{.kind = Lock::Kind::Virtual, .name = range.name};
        give(core, tasklet, pc, unheld);
    }
}

void reportAbandonedLocks(Core& core) {
    core.locks.forEach([&](const Lock& lock) {
        if (lock.holder == kNoTasklet || ((core.running | core.asleep) >> lock.holder & 1) != 0 ||
            !core.tasklets[lock.holder].ranMain)
            return;
        LockEvent event = eventOf(core, lock, Action::Abandon);
        event.tasklet = lock.holder;
        event.site = lock.taken;
        core.emit(event);
    });
}

} // namespace dpucheck::engine
