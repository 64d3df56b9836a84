#pragma once

#include "engine/state/tasklet.h"

#include <map>
#include <utility>

namespace dpucheck::engine {

/// Below kLockBits, the number of an atomic bit.
using LockId = std::uint32_t;
constexpr LockId kNoLock = ~0U;

/// An atomic bit, or a virtual mutex. Sets of tasklets have a bit for each.
struct Lock {
    Clock clock;
    LockKind kind = LockKind::Other;
    bool tried = false;
    int holder = kNoTasklet;
    std::uint32_t spinners = 0;
    std::uint32_t robbed = 0; ///< Holders from under whom another tasklet released it, at `robbery`.
    int robber = kNoTasklet;
    Site taken = kNoSite, released = kNoSite, robbery = kNoSite;
    std::uint64_t takenAt = 0; ///< By its holder's count of instructions.
    std::size_t section = 0;   ///< Among its holder's, if it is a mutex.
    Usage::OfLock usage;
    LockName name;

    bool isUsersMutex() const { return kind == LockKind::Mutex || kind == LockKind::Virtual; }
    bool orders() const { return kind < LockKind::Private; }
};

/// Who holds each lock, who waits for it, and what its releases have published.
class Locks {
public:
    void load(const Code& code);
    void startLaunch();
    void forgetOrdering();

    /// The reference lasts until another lock is changed.
    const Lock& operator[](LockId id) const { return places_[id] != kUnused ? locks_[places_[id]] : unused(id); }
    /// The atomic bits, then the virtual mutexes by address.
    template <typename Visit>
    void forEach(Visit visit) const {
        for (LockId id = 0; id < kLockBits && id < places_.size(); ++id)
            visit((*this)[id]);
        for (const auto& [place, id] : virtuals_)
            visit((*this)[id]);
    }
    /// The virtual mutex at a bit of a watched byte. References to locks do not survive it.
    LockId virtualAt(const Watch& watch, Address address, unsigned bit);
    /// The program has picked the bit by number, and given it to a mutex function.
    void noteMutex(LockId id) { edit(id).kind = LockKind::Mutex; }

    bool isMutex(LockId id) const { return places_[id] != kUnused && locks_[places_[id]].kind == LockKind::Mutex; }

    /// `at` is the tasklet's count of instructions. With `follows`, it is ordered after the releases so far.
    void take(LockId id, Tasklet& tasklet, Site site, std::uint64_t at, bool tried, bool follows);
    /// Of a lock that is held. Returns those who spun on it. After one that `publishes` the tasklet must tick.
    std::uint32_t give(LockId id, const Tasklet& tasklet, Site site, bool publishes);
    /// Whether the lock was released from under the tasklet. It is true once.
    bool takeRobbery(LockId id, const Tasklet& tasklet);
    /// Adds what the locks of the barrier, semaphore or handshake that `holder` is in have published.
    void passOnWaiting(const Tasklet& holder, Clock& clock) const;

    /// The mutex that a tasklet held at that time, as far as its last few are remembered. It ticks as it takes one.
    LockName mutexHeldAt(Epoch epoch) const;

    void countSpin(LockId id) { ++edit(id).usage.spins; }
    void addSpinner(LockId id, const Tasklet& tasklet) { edit(id).spinners |= tasklet.bit; }
    /// Returns those who spun on the virtual mutexes of a byte that has changed.
    std::uint32_t takeSpinnersAt(Address address);

    std::map<LockName, Usage::OfLock> usage() const;

private:
    /// The time for which a tasklet held a mutex.
    struct Section {
        LockId lock = kNoLock;
        Epoch after = 0, until = 0;
    };
    struct Sections {
        std::array<Section, 16> ring;
        std::size_t count = 0;
    };

    static constexpr std::uint32_t kUnused = ~0U;

    static const Lock& unused(LockId id);
    void add(LockId id, const Lock& lock);
    Lock& edit(LockId id) {
        if (places_[id] == kUnused) [[unlikely]]
            add(id, unused(id));
        return locks_[places_[id]];
    }

    std::array<Sections, kMaxTasklets> sections_;
    std::vector<Lock> locks_;
    std::vector<std::uint32_t> places_;        ///< In `locks_`, by id.
    std::map<std::uint32_t, LockId> virtuals_; ///< By 8 * address + bit.
};

[[gnu::always_inline]] inline void Locks::take(LockId id, Tasklet& tasklet, Site site, std::uint64_t at, bool tried,
                                               bool follows) {
    Lock& lock = edit(id);
    lock.tried = tried;
    lock.holder = tasklet.id;
    lock.taken = site;
    lock.takenAt = at;
    lock.robbed &= ~tasklet.bit;
    ++lock.usage.acquisitions;
    if (Sections& own = sections_[tasklet.id]; lock.isUsersMutex()) {
        lock.section = own.count++ % own.ring.size();
        own.ring[lock.section] = {id, tasklet.epoch | kEpochBytes, kLastEpoch};
    }
    if (follows)
        tasklet.clock.join(lock.clock);
}

[[gnu::always_inline]] inline std::uint32_t Locks::give(LockId id, const Tasklet& tasklet, Site site, bool publishes) {
    Lock& lock = edit(id);
    if (lock.holder != tasklet.id) {
        lock.robbed |= 1U << lock.holder;
        lock.robber = tasklet.id;
        lock.robbery = site;
    }
    if (Section& section = sections_[lock.holder].ring[lock.section]; section.lock == id)
        section.until = lock.holder == tasklet.id ? tasklet.epoch | kEpochBytes : section.after;
    lock.holder = kNoTasklet;
    lock.released = site;
    if (publishes)
        lock.clock.join(tasklet.clock);
    return std::exchange(lock.spinners, 0);
}

} // namespace dpucheck::engine
