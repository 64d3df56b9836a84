#include "engine/execute/uses.h"

namespace dpucheck::engine {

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
    const ValueOrigin& origin = replay.origins[id];
    UseEvent event;
    event.purpose = (roles & kPrint) != 0 ? UseEvent::Purpose::Print : purpose;
    event.source = origin.source;
    event.read = origin.read;
    event.fetch = origin.fetch;
    event.mramObject = origin.mramObject;
    event.mramAddress = origin.mramAddress;
    event.object = origin.object;
    event.address = origin.address;
    event.size = origin.size;
    if (origin.source != UseEvent::Source::Register)
        event.cause = {Space::Cause, origin.cause, origin.cause + 1};
    event.touched = {spanOf(Space::Wram, origin.address, origin.size), event.cause};
    replay.emit(event, tasklet, pc);
}

} // namespace dpucheck::engine
