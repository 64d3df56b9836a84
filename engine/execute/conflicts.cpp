#include "engine/execute/conflicts.h"

namespace dpucheck::engine {

void reportRace(Replay& replay, const Race& race, bool laterIsCurrent) {
    const auto& [earlier, later, bytes, lostUpdate] = race;
    // The runtime guards its own data with locks that must not order the user's accesses, so they make no edges.
    constexpr Roles kSelfGuarded = kAllocatorRoles | kWaitingRoles;
    if (((replay.contexts.rolesAt(earlier.stamp.site) | replay.contexts.rolesAt(later.stamp.site)) & kSelfGuarded) != 0)
        return;
    const auto address = static_cast<Address>(bytes.begin);
    const auto isWatched = [&](Watch::Kind kind) {
        return race.bytes.space == Space::Wram && replay.code->runtime().isWatched(address, kind);
    };
    const Global* global = replay.program().globalAt(bytes.space, address);
    if ((global != nullptr && global->runtime) || isWatched(Watch::Kind::LockWord))
        return;

    const auto order = [&](Side side) { return std::pair(!side.writes, replay.contexts.userPc(side.stamp.site)); };
    const bool laterLeads = order(later) <= order(earlier);
    const Side lead = laterLeads ? later : earlier, other = laterLeads ? earlier : later;
    RaceEvent event;
    event.tasklet = static_cast<int>(taskletOf(lead.stamp.epoch));
    event.site = lead.stamp.site;
    event.isCurrent = laterLeads && laterIsCurrent;
    event.otherTasklet = static_cast<int>(taskletOf(other.stamp.epoch));
    event.other = other.stamp.site;
    event.otherWrites = other.writes;
    event.isVolatile = isWatched(Watch::Kind::Flag);
    event.lostUpdate = lostUpdate;
    event.object = objectAt(replay, bytes.space, address);
    event.space = bytes.space;
    event.address = address;
    event.size = bytes.end - bytes.begin;
    event.touched[0] = bytes;
    replay.emit(event);
}

void reportRaces(Replay& replay, const std::vector<Race>& races) {
    for (const Race& race : races)
        reportRace(replay, race, false);
}

void noteRead(Replay& replay, const Tasklet& tasklet, Pc pc, Address address, unsigned size) {
    if (const auto race = replay.races.noteRead(replay.wram.at(address), tasklet, pc, address, size))
        reportRace(replay, *race, true);
}

void noteWrite(Replay& replay, const Tasklet& tasklet, Pc pc, Address address, unsigned size) {
    if (const auto race = replay.races.noteWrite(replay.wram.at(address), tasklet, pc, address, size))
        reportRace(replay, *race, true);
}

void settleFetches(Replay& replay, const Tasklet& tasklet, const Span& buffer) {
    if (!replay.fetches.anyOpen(tasklet))
        return;
    std::vector<Race> races;
    replay.fetches.settle(replay.wram, replay.mram, tasklet, buffer, races);
    reportRaces(replay, races);
}

} // namespace dpucheck::engine
