#pragma once

#include "engine/code/code.h"
#include "engine/events.h"
#include "engine/ordering/clock.h"
#include "engine/replay/watches.h"
#include "engine/usage.h"

namespace dpucheck::engine {

/// An atomic bit, or a virtual mutex.
struct Lock {
    enum class Kind : std::uint8_t {
        Other,
        Mutex,
        Virtual,
        Waiting, ///< Of a barrier, semaphore or handshake.
        Private, ///< Of printf or an allocator. It orders tasklets only by accident, so it makes no edge.
        Guard,   ///< Shared by several virtual mutexes; likewise.
    };

    Clock clock;
    Kind kind = Kind::Other;
    bool tried = false;
    int holder = kNoTasklet;
    std::uint32_t spinners = 0;
    std::uint32_t robbed = 0; ///< Holders from under whom another tasklet released it, at `robbery`.
    int robber = kNoTasklet;
    Site taken = kNoSite, released = kNoSite, robbery = kNoSite;
    Usage::OfLock usage;
    std::string name;
};

struct Locks {
    std::vector<Lock> bits{kLockBits};
    std::map<std::uint32_t, Lock> virtuals; ///< By 8 * address + bit.

    template <typename Visit>
    void forEach(Visit visit) {
        for (Lock& lock : bits)
            visit(lock);
        for (auto& entry : virtuals)
            visit(entry.second);
    }
    template <typename Visit>
    void forEach(Visit visit) const {
        const_cast<Locks*>(this)->forEach([&](const Lock& lock) { visit(lock); });
    }
    void forgetClocks() {
        forEach([](Lock& lock) { lock.clock = {}; });
    }
};

Locks locksOf(const Program& program, const Code& code);
std::string nameOf(const Locks& locks, const Lock& lock);

void acquire(Core& core, Tasklet& tasklet, Pc pc);
void release(Core& core, Tasklet& tasklet, Pc pc);
/// A byte of virtual mutexes has been stored.
void storeVirtualLocks(Core& core, Tasklet& tasklet, Pc pc, const Watches::Range& range, Address address,
                       std::uint8_t before, std::uint8_t after);
/// Emits the locks still held by tasklets that have ended.
void reportAbandonedLocks(Core& core);

} // namespace dpucheck::engine
