#include "engine/execute/conflicts.h"

#include "engine/execute/polling.h"
#include "engine/memory/memory_map.h"

#include <cstring>

namespace dpucheck::engine {
namespace {

/// Whether the access is the FIFO helper's own, and not of a function that the user gave to it.
bool isFifoHelpers(const Replay& replay, Site site) {
    for (; site != kNoSite && !replay.code->at(pcOf(site)).isUsers; site = replay.contexts.callerOf(site))
        if ((replay.code->at(pcOf(site)).roles & kFifoHelper) != 0)
            return true;
    return false;
}

/// The runtime guards its own data with locks that must not order the user's accesses, so they make no edges.
bool isRuntimesAffair(const Replay& replay, const Race& race) {
    constexpr Roles kSelfGuarded = kAllocatorRoles | kWaitingRoles;
    const Roles roles =
        replay.contexts.rolesAt(race.earlier.stamp.site) | replay.contexts.rolesAt(race.later.stamp.site);
    const Global* global = replay.program().globalAt(race.bytes.space, race.bytes.begin);
    return (roles & kSelfGuarded) != 0 || (global != nullptr && global->runtime) ||
           (isFifoHelpers(replay, race.earlier.stamp.site) && isFifoHelpers(replay, race.later.stamp.site)) ||
           (race.bytes.space == Space::Wram &&
            replay.code->runtime().isWatched(race.bytes.begin, Watch::Kind::LockWord));
}

RaceEvent eventOf(const Replay& replay, Side lead, Side other, const Span& bytes) {
    RaceEvent event;
    event.tasklet = static_cast<int>(taskletOf(lead.stamp.epoch));
    event.site = lead.stamp.site;
    event.otherTasklet = static_cast<int>(taskletOf(other.stamp.epoch));
    event.other = other.stamp.site;
    event.otherWrites = other.writes;
    event.object = objectAt(replay, bytes.space, bytes.begin);
    event.space = bytes.space;
    event.address = bytes.begin;
    event.size = bytes.end - bytes.begin;
    event.touched[0] = bytes;
    event.mutex = replay.locks.mutexHeldAt(lead.stamp.epoch);
    event.otherMutex = replay.locks.mutexHeldAt(other.stamp.epoch);
    return event;
}

/// A word shows that it is a flag only when it is polled. All that its writer has done so far then counts as published.
void describeSharing(Replay& replay, RaceEvent& event, Stamp write) {
    const Span& bytes = event.touched[0];
    const Pc other = pcOf(event.other);
    const Look* look = event.otherWrites ? nullptr : replay.looks.find(event.other);
    const bool isDeclared = replay.code->runtime().isWatched(event.address, Watch::Kind::Flag);
    event.isVolatile = replay.verdicts.volatilityAt(*replay.code, other) == Volatility::Declared || isDeclared ||
                       (look != nullptr && look->isVolatile);
    const bool isInDoubt = !event.otherWrites && replay.code->at(other).lacksSource;
    if (isInDoubt)
        replay.flags.notePolled(bytes);
    if ((isInDoubt || (look != nullptr && look->kind != Look::Kind::Data)) && !isDeclared &&
        !replay.flags.isAdopted(bytes)) {
        replay.flags.adopt(bytes);
        replay.wram.at(event.address).markWatched();
        releaseFlag(replay, replay.tasklets[event.tasklet], write, bytes);
    }
    if (const Global* global = event.object.global(); global != nullptr && !event.otherWrites && !event.isVolatile)
        event.isHoisted = replay.code->evidenceAt(pcOf(event.other))
                              .speculation.holds(*global, event.address - global->address, event.otherTasklet);
}

/// Two writes of a word in MRAM may each undo bytes of the other, whatever it is for.
bool isOnFlag(const Replay& replay, const RaceEvent& event) {
    return replay.flags.isPolled(event.touched[0]) && (event.space == Space::Wram || !event.otherWrites);
}

bool isCopyToMram(const Replay& replay, Side side) {
    return replay.code->at(pcOf(side.stamp.site)).instruction.opcode == Opcode::WriteMram;
}

/// Whether the stores to a word have, as far as can be told, left it as the program was loaded.
bool holdsInitialValue(const Replay& replay, Address word) {
    const Cell& cell = replay.wram.at(word);
    const Program& program = replay.program();
    if (replay.counters.launches() > 1 || word + 4 > program.data.size() || cell.isUnknown() ||
        cell.value.undefined != 0 || program.hostVariables.overlaps(spanOf(Space::Wram, word, 4)))
        return false;
    return program.globalAt(Space::Wram, word) != nullptr && std::memcmp(&program.data[word], &cell.value.bits, 4) == 0;
}

} // namespace

bool reportRace(Replay& replay, const Race& race, bool laterIsCurrent) {
    if (isRuntimesAffair(replay, race))
        return true;
    const auto order = [&](Side side) { return std::pair(!side.writes, replay.contexts.userPc(side.stamp.site)); };
    const bool laterLeads = order(race.later) <= order(race.earlier);
    RaceEvent event = laterLeads ? eventOf(replay, race.later, race.earlier, race.bytes)
                                 : eventOf(replay, race.earlier, race.later, race.bytes);
    event.lostUpdate = race.lostUpdate;
    event.sameValue = race.sameValue;
    const Stamp write = (laterLeads ? race.later : race.earlier).stamp;
    if (race.bytes.space == Space::Wram)
        describeSharing(replay, event, write);
    event.isFlag = isOnFlag(replay, event);
    const bool mayBeFlag =
        event.space == Space::Wram ? event.isVolatile : replay.flags.isAdopted(race.bytes) && !event.otherWrites;
    const bool mayBeValidated = !event.otherWrites && replay.versions.mayValidate(event.otherTasklet, write);
    if (!event.isFlag && !event.lostUpdate && (mayBeFlag || mayBeValidated)) {
        replay.heldRaces.add({event, write, replay.moment()});
    } else {
        event.isCurrent = laterLeads && laterIsCurrent;
        replay.emit(event);
    }
    return !event.isHoisted && !mayBeValidated && (event.otherWrites || !event.sameValue);
}

void reportRaces(Replay& replay, const std::vector<Race>& races) {
    for (const Race& race : races)
        reportRace(replay, race, false);
}

void reportHeldRaces(Replay& replay) {
    for (const Span& bytes : replay.looks.takePolled())
        replay.flags.notePolled(bytes);
    for (auto& [key, held] : replay.heldRaces.take()) {
        RaceEvent& race = held.race;
        race.isFlag = isOnFlag(replay, race);
        race.isValidated = !race.otherWrites && !replay.tornReads.isKept(race.other) &&
                           replay.versions.validates(race.otherTasklet, held.write);
        replay.emitAsOf(race, held.moment);
    }
}

void noteRead(Replay& replay, const Tasklet& tasklet, Pc pc, Address address, unsigned size) {
    if (auto race = replay.races.noteRead(replay.wram.at(address), tasklet, pc, address, size)) {
        race->sameValue = isCopyToMram(replay, race->later) && holdsInitialValue(replay, address);
        reportRace(replay, *race, true);
        const Instruction& read = replay.code->at(pc).instruction;
        if (read.opcode == Opcode::Load && replay.versions.mayValidate(tasklet.id, race->earlier.stamp) &&
            !replay.flags.isPolled(race->bytes))
            replay.tornReads.noteLoad(tasklet, tasklet.site(pc), read);
    }
}

void noteWrite(Replay& replay, const Tasklet& tasklet, Pc pc, Address address, unsigned size, bool changesNothing) {
    for (Race& race : replay.races.noteWrite(replay.wram.at(address), tasklet, pc, address, size)) {
        race.sameValue =
            changesNothing &&
            (race.earlier.writes || (isCopyToMram(replay, race.earlier) && holdsInitialValue(replay, address & ~3U)));
        if (reportRace(replay, race, true))
            break;
    }
}

void settleFetches(Replay& replay, const Tasklet& tasklet, const Span& buffer) {
    if (!replay.fetches.anyOpen(tasklet))
        return;
    std::vector<Race> races;
    replay.fetches.settle(replay.wram, replay.mram, tasklet, buffer, races);
    reportRaces(replay, races);
}

void reportResetRace(Replay& replay, Stamp reset, Side other) {
    RaceEvent event = eventOf(replay, {reset, true}, other, {});
    event.object = {};
    event.isReset = true;
    event.blocks = {Space::Wram, replay.program().heapStart, replay.heap.top()};
    replay.emit(event);
}

void noteHeapReset(Replay& replay, const Tasklet& tasklet, Pc pc) {
    const Stamp reset{tasklet.epoch | kEpochBytes, tasklet.site(pc)};
    std::optional<Side> other;
    if (const std::optional<Stamp> allocation = replay.heap.noteReset(tasklet, reset))
        other = {*allocation, true};
    for (Address word = replay.program().heapStart; !other && word < std::min(replay.heap.top(), kWramBytes); word += 4)
        other = replay.races.unorderedAccess(replay.wram.at(word), tasklet, word);
    if (other)
        reportResetRace(replay, reset, *other);
}

} // namespace dpucheck::engine
