#include "engine/ordering/locks.h"

#include "base/text.h"

#include <utility>

namespace dpucheck::engine {
namespace {

/// How far below its symbol a lock's bit is. The open LLVM 8 linker relocates `.atomic` as if it were code, in
/// units of 8 bytes from IRAM's base, which shows in the constant that start-up code has for the first lock.
std::uint32_t relocationShortfall(const Code& code) {
    if (code.program().locks.empty())
        return 0;
    const std::uint32_t first = std::ranges::min(code.program().locks, {}, &Program::LockSymbol::bit).bit;
    for (std::size_t pc = 0; pc < code.size(); ++pc)
        if (code.at(pc).instruction.right.immediate == (kLockBase + first - kIramBase) / 8)
            return first - first / 8;
    return 0;
}

} // namespace

[[gnu::noinline]] const Lock& Locks::unused(LockId id) {
    static const auto all = [] {
        std::array<Lock, kLockBits> locks;
        for (LockId bit = 0; bit < kLockBits; ++bit)
            locks[bit].name.bit = bit;
        return locks;
    }();
    return all[id];
}

[[gnu::noinline]] void Locks::add(LockId id, const Lock& lock) {
    locks_.push_back(lock);
    places_.resize(std::max<std::size_t>(places_.size(), id + 1));
    places_[id] = locks_.size() - 1;
}

void Locks::load(const Code& code) {
    virtuals_.clear();
    locks_.clear();
    places_.assign(kLockBits, kUnused);
    const std::uint32_t shortfall = relocationShortfall(code);
    for (const RuntimeSymbols::NamedLock& symbol : code.runtime().locks()) {
        for (std::uint32_t i = 0; i < symbol.count && symbol.bit < kLockBits && i < kLockBits - symbol.bit; ++i) {
            const std::uint32_t bit = symbol.bit + i - shortfall;
            // Barriers and semaphores sign-extend their lock's number, which the hardware folds to 255 - n.
            for (const std::uint32_t used : {bit, symbol.kind == LockKind::Waiting && bit >= 128 ? 255 - bit : bit}) {
                edit(used).kind = symbol.kind;
                if (!symbol.name.empty())
                    edit(used).name = {symbol.count > 1 ? base::concat(symbol.name, '[', i, ']') : symbol.name};
            }
        }
    }
}

void Locks::startLaunch() {
    for (Lock& lock : locks_)
        lock.spinners = lock.robbed = 0;
}

void Locks::forgetOrdering() {
    for (Lock& lock : locks_)
        lock.clock = {};
    sections_ = {};
}

LockId Locks::virtualAt(const Watch& watch, Address address, unsigned bit) {
    const auto [entry, isNew] = virtuals_.try_emplace(8 * address + bit, places_.size());
    if (isNew)
        add(entry->second, {.kind = LockKind::Virtual,
                            .name = {base::concat(watch.name, '[', 8 * (address - watch.begin) + bit, ']')}});
    return entry->second;
}

bool Locks::takeRobbery(LockId id, const Tasklet& tasklet) {
    std::uint32_t& robbed = edit(id).robbed;
    return (std::exchange(robbed, robbed & ~tasklet.bit) & tasklet.bit) != 0;
}

LockName Locks::mutexHeldAt(Epoch epoch) const {
    Section innermost;
    for (const Section& section : sections_[taskletOf(epoch)].ring)
        if (section.after < epoch && epoch <= section.until && section.after > innermost.after)
            innermost = section;
    return innermost.lock != kNoLock ? (*this)[innermost.lock].name : LockName{};
}

void Locks::passOnWaiting(const Tasklet& holder, Clock& clock) const {
    for (const Lock& lock : locks_)
        if (lock.holder == holder.id && lock.kind == LockKind::Waiting)
            clock.join(lock.clock);
}

std::uint32_t Locks::takeSpinnersAt(Address address) {
    std::uint32_t spinners = 0;
    for (auto entry = virtuals_.lower_bound(8 * address); entry != virtuals_.end() && entry->first / 8 == address;
         ++entry)
        spinners |= std::exchange(edit(entry->second).spinners, 0);
    return spinners;
}

std::map<LockName, Usage::OfLock> Locks::usage() const {
    std::map<LockName, Usage::OfLock> totals;
    for (const Lock& lock : locks_) {
        if (lock.usage.acquisitions + lock.usage.spins == 0)
            continue;
        // The virtual mutexes of one set, and the bits that guard them, count as one lock.
        const bool isVirtual = lock.kind == LockKind::Virtual || lock.kind == LockKind::Guard;
        Usage::OfLock& total = totals[isVirtual ? LockName{std::string(lock.name.family())} : lock.name];
        total.acquisitions += lock.kind == LockKind::Guard ? 0 : lock.usage.acquisitions;
        total.spins += lock.usage.spins;
    }
    return totals;
}

} // namespace dpucheck::engine
