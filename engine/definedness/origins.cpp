#include "engine/definedness/origins.h"

#include "engine/replay/core.h"

namespace dpucheck::engine {

OriginId Origins::ofFetch(UseEvent::Source source, Site site, const Object& object) {
    const Key key{kAskedSize | static_cast<OriginId>(source), site, 0, object.variable, kNoSite};
    const auto [entry, isNew] = ids_.try_emplace(key, origins_.size());
    if (isNew)
        origins_.push_back({.source = source, .fetch = site, .mramObject = object, .cause = 2 * entry->second});
    return entry->second;
}

OriginId Origins::afterRead(OriginId id, Site site, const Object& object, Address address, std::uint32_t size) {
    constexpr std::size_t kMostOrigins = 1 << 17; // Past it, the addresses that a site reads are not told apart.
    const OriginId root = id & kOriginIndex;
    const Key key{root, site, origins_.size() < kMostOrigins ? address : 0, object.variable, object.born};
    const auto [entry, isNew] = ids_.try_emplace(key, origins_.size());
    if (isNew) {
        ValueOrigin origin = origins_[root];
        if (root == 0) {
            // An array that was never filled is one mistake; the members of a structure are one each.
            const Type* type = object.variable != nullptr ? object.variable->type : nullptr;
            const Address part = type != nullptr && type->kind == Type::Kind::Array ? 0 : address - object.address;
            const Key cause{0, 0, part, object.variable, object.born};
            origin.source = UseEvent::Source::Wram;
            origin.cause = causes_.try_emplace(cause, 2 * causes_.size() + 1).first->second;
        }
        origin.read = site;
        origin.object = object;
        origin.address = address;
        origin.size = size;
        origins_.push_back(origin);
    }
    return entry->second | kOriginRead | (id & kOriginComputed);
}

OriginId originOfRead(Core& core, OriginId id, Site site, Address address, std::uint32_t size) {
    if ((id & kOriginRead) != 0)
        return id;
    const bool inCacheSlot = core.program->cacheSlots.overlaps(spanOf(Space::Wram, address, size));
    return core.origins.afterRead(id, site, inCacheSlot ? Object{} : objectAt(core, Space::Wram, address), address,
                                  size);
}

void useUndefined(Core& core, Tasklet& tasklet, Pc pc, UseEvent::Purpose purpose, OriginId id) {
    const Roles roles = core.contexts.rolesAt(tasklet.site(pc));
    if ((roles & kArithmetic) != 0) {
        // To the program `a * b` is one operation, however its helper branches: the result is undefined instead.
        tasklet.helperInput = id | kOriginRead | kOriginComputed;
        return;
    }
    if ((roles & kAllocatorRoles) != 0)
        return;
    const ValueOrigin& origin = core.origins[id];
    UseEvent event;
    event.purpose = (roles & kPrint) != 0 ? UseEvent::Purpose::Print : purpose;
    event.source = origin.source;
    event.read = origin.read;
    event.fetch = origin.fetch;
    event.mramObject = origin.mramObject;
    event.object = origin.object;
    event.address = origin.address;
    event.size = origin.size;
    if (origin.source != UseEvent::Source::Register)
        event.cause = {Space::Cause, origin.cause, origin.cause + 1};
    event.touched = {spanOf(Space::Wram, origin.address, origin.size), event.cause};
    core.emit(event, tasklet, pc);
}

} // namespace dpucheck::engine
