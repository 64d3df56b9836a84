#include "engine/execute/uses.h"

namespace dpucheck::engine {

namespace {

UseEvent useOf(Replay& replay, UseEvent::Purpose purpose, OriginId id) {
    const ValueOrigin& origin = replay.origins[id];
    UseEvent event;
    event.purpose = purpose;
    event.source = origin.source;
    event.read = origin.read;
    event.fetch = origin.fetch;
    event.mramObject = origin.mramObject;
    event.mramAddress = origin.mramAddress;
    event.object = origin.object;
    event.address = origin.address;
    event.size = origin.size;
    event.sent = origin.sent;
    event.cause = origin.causeAsSpan();
    event.touched = {spanOf(Space::Wram, origin.address, origin.size), event.cause};
    // These bytes do have a value, so one word about them is enough.
    if (const Object& variable = origin.mramObject; origin.source == UseEvent::Source::Unsent)
        replay.wram.forEachWord(variable.address, variable.address + variable.size, [&](Cell& cell, std::uint32_t) {
            if (cell.value.undefined != 0 && replay.origins[cell.value.origin].source == UseEvent::Source::Unsent)
                cell.value.undefined = cell.value.origin = 0;
        });
    return event;
}

} // namespace

OriginId originOfRead(Replay& replay, OriginId id, Site site, Address address, std::uint32_t size) {
    if ((id & kOriginRead) != 0)
        return id;
    const bool inCacheSlot = replay.program().cacheSlots.overlaps(spanOf(Space::Wram, address, size));
    return replay.origins.afterRead(id, site, inCacheSlot ? Object{} : objectAt(replay, Space::Wram, address), address,
                                    size);
}

void useUndefined(Replay& replay, Tasklet& tasklet, Pc pc, UseEvent::Purpose purpose, OriginId id) {
    const Roles roles = replay.contexts.rolesAt(tasklet.site(pc));
    if ((roles & kArithmetic) != 0) {
        replay.arithmetic.steer(tasklet, id);
        return;
    }
    if ((roles & kAllocatorRoles) != 0)
        return;
    UseEvent event = useOf(replay, (roles & kPrint) != 0 ? UseEvent::Purpose::Print : purpose, id);
    replay.emit(event, tasklet, pc);
}

void noteOutput(Replay& replay, Tasklet& tasklet, Pc pc, Space space, OriginId id) {
    if ((replay.contexts.rolesAt(tasklet.site(pc)) & kPrint) != 0)
        useUndefined(replay, tasklet, pc, UseEvent::Purpose::Print, id);
    else
        replay.host.noteOutput(tasklet.site(pc), {tasklet.id, id, space, replay.moment()});
}

void reportOutput(Replay& replay, Site site, const HostExchange::Output& output) {
    UseEvent event = useOf(
        replay, output.space == Space::Mram ? UseEvent::Purpose::Mram : UseEvent::Purpose::HostVariable, output.origin);
    event.tasklet = output.tasklet;
    event.site = site;
    event.isTail = output.isTail;
    replay.emitAsOf(event, output.moment);
}

} // namespace dpucheck::engine
