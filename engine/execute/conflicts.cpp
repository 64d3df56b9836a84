#include "engine/execute/conflicts.h"

#include "engine/memory/memory_map.h"

#include <cstring>

namespace dpucheck::engine {
namespace {

/// The runtime guards its own data with locks that must not order the user's accesses, so they make no edges.
bool isRuntimesAffair(const Replay& replay, const Race& race) {
    constexpr Roles kSelfGuarded = kAllocatorRoles | kWaitingRoles;
    const Roles roles =
        replay.contexts.rolesAt(race.earlier.stamp.site) | replay.contexts.rolesAt(race.later.stamp.site);
    const Global* global = replay.program().globalAt(race.bytes.space, race.bytes.begin);
    return (roles & kSelfGuarded) != 0 || (global != nullptr && global->runtime) ||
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
    return event;
}

/// A word shows that it is a flag only when it is polled. All that its writer has done so far then counts as published.
void describeSharing(Replay& replay, RaceEvent& event) {
    const Sharing other = replay.verdicts.sharingAt(*replay.code, pcOf(event.other));
    const bool isDeclared = replay.code->runtime().isWatched(event.address, Watch::Kind::Flag);
    event.isVolatile = isDeclared || other.isVolatile;
    event.isFlag = replay.flags.isPolled(event.touched[0]);
    if (!event.isFlag && event.isVolatile && !event.otherWrites && other.isTested) {
        event.isFlag = true;
        replay.flags.notePolled(event.touched[0]);
        replay.wram.at(event.address).markWatched();
        if (Tasklet& writer = replay.tasklets[event.tasklet]; !isDeclared) {
            replay.flags.release(writer, event.address);
            replay.tick(writer);
        }
    }
    if (const Global* global = event.object.global(); global != nullptr && !event.otherWrites && !event.isVolatile)
        event.isHoisted = replay.code->evidenceAt(pcOf(event.other))
                              .speculation.holds(*global, event.address - global->address, event.otherTasklet);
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
    if (race.bytes.space == Space::Wram)
        describeSharing(replay, event);
    if (event.isVolatile && !event.isFlag && !event.lostUpdate) {
        replay.flags.hold(event, replay.moment());
    } else {
        event.isCurrent = laterLeads && laterIsCurrent;
        replay.emit(event);
    }
    return !event.isHoisted && (event.otherWrites || !event.sameValue);
}

void reportRaces(Replay& replay, const std::vector<Race>& races) {
    for (const Race& race : races)
        reportRace(replay, race, false);
}

void reportHeldRaces(Replay& replay) {
    for (auto& [key, held] : replay.flags.takeHeld()) {
        held.first.isFlag = replay.flags.isPolled(held.first.touched[0]);
        replay.emitAsOf(held.first, held.second);
    }
}

void noteRead(Replay& replay, const Tasklet& tasklet, Pc pc, Address address, unsigned size) {
    if (auto race = replay.races.noteRead(replay.wram.at(address), tasklet, pc, address, size)) {
        race->sameValue = isCopyToMram(replay, race->later) && holdsInitialValue(replay, address);
        reportRace(replay, *race, true);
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
