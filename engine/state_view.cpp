#include "engine/state_view.h"

#include "engine/replay/waits.h"
#include "engine/state/machine_state.h"

namespace dpucheck::engine {

const Chip& StateView::chip() const {
    return state_->chip;
}

const std::shared_ptr<const Code>& StateView::code() const {
    return state_->code;
}

std::uint32_t StateView::launch() const {
    return state_->scheduler.launch();
}

std::span<const Tasklet> StateView::tasklets() const {
    return state_->threads();
}

const Tasklet& StateView::tasklet(int id) const {
    return state_->tasklets.at(id);
}

bool StateView::isAlive(const Tasklet& tasklet) const {
    return state_->scheduler.isAlive(tasklet);
}

std::optional<Pc> StateView::sleepsAt(const Tasklet& tasklet) const {
    const bool sleeps = isAlive(tasklet) && !state_->scheduler.isRunning(tasklet);
    return sleeps ? std::optional(pcOf(state_->scheduler.waitSite(tasklet))) : std::nullopt;
}

std::optional<Waiter> StateView::waiterOf(const Tasklet& tasklet) const {
    const bool waits = sleepsAt(tasklet) || (isAlive(tasklet) && state_->scheduler.lockSpunOnBy(tasklet) != kNoLock);
    return waits ? std::optional(engine::waiterOf(*state_, tasklet)) : std::nullopt;
}

std::vector<const Lock*> StateView::locks() const {
    std::vector<const Lock*> locks;
    state_->locks.forEach([&](const Lock& lock) { locks.push_back(&lock); });
    return locks;
}

std::span<const CallFrame> StateView::callsOf(const Tasklet& tasklet) const {
    return state_->stacks.of(tasklet);
}

Pc StateView::userPc(Site site) const {
    return state_->contexts.userPc(site);
}

std::uint64_t StateView::timesExecuted(Pc pc) const {
    return state_->counters.executedAt(pc);
}

const Value& StateView::wordAt(Address address) const {
    return state_->wram.at(address).value;
}

bool StateView::isKnownAt(Address address) const {
    return (knownBytesAt(*state_, address) >> address % 4 & 1) != 0;
}

StateView::MramByte StateView::mramAt(Address address) const {
    MramByte byte;
    if (!state_->contents)
        return byte;
    byte.bits = state_->contents->at(address);
    const Address word = address & ~7U;
    state_->mram.forEachRun(word, word + 8, [&](Address, Address, const MramState& shadow) {
        byte.undefined = shadow.undefined >> 8 * (address % 8);
        byte.origin = shadow.origin;
    });
    return byte;
}

const ValueOrigin& StateView::originOf(OriginId id) const {
    return state_->origins[id];
}

Object StateView::objectAt(Space space, Address address) const {
    return engine::objectAt(*state_, space, address);
}

std::size_t StateView::footprint() const {
    return state_->footprint();
}

} // namespace dpucheck::engine
