#include "engine/definedness/origins.h"

namespace dpucheck::engine {
namespace {

constexpr std::size_t kMostOrigins = 1 << 17; ///< Past it, the addresses at one site are not told apart.
constexpr std::size_t kMostSizes = 4096;

} // namespace

OriginId Origins::ofFetch(UseEvent::Source source, Site site, const Object& object, Address wram, Address mram) {
    Key key{kOriginRead | static_cast<OriginId>(source), site, 0, object.variable, kNoSite};
    const std::int64_t cause = causes_.try_emplace(key, causes_.size() + 1).first->second;
    std::get<2>(key) = origins_.size() < kMostOrigins ? wram : 0;
    const auto [entry, isNew] = ids_.try_emplace(key, origins_.size());
    if (isNew)
        origins_.push_back({.source = source, .fetch = site, .mramObject = object, .cause = cause});
    origins_[entry->second].distance = wram - mram;
    origins_[entry->second].mramAddress = mram;
    return entry->second;
}

OriginId Origins::ofStray(const StrayBytes& sent) {
    const auto [entry, isNew] = strays_.try_emplace(&sent, origins_.size());
    if (isNew) {
        const Key key{kOriginComputed | entry->second, 0, 0, nullptr, 0};
        origins_.push_back({.source = UseEvent::Source::Host,
                            .cause = causes_.try_emplace(key, causes_.size() + 1).first->second,
                            .sent = &sent});
    }
    return entry->second;
}

OriginId Origins::ofAskedSize(std::int32_t size) {
    if (size % 8 == 0 && size > 0 && size <= static_cast<std::int32_t>(kMaxDmaBytes))
        return 0;
    if (sizes_.size() == kMostSizes && !sizes_.contains(size)) {
        auto reused = sizes_.extract(sizes_.begin());
        origins_[reused.mapped()].askedSize = reused.key() = size;
        sizes_.insert(std::move(reused));
    }
    const auto [entry, isNew] = sizes_.try_emplace(size, origins_.size());
    if (isNew)
        origins_.push_back({.askedSize = size});
    return entry->second;
}

OriginId Origins::afterRead(OriginId id, Site site, const Object& object, Address address, std::uint32_t size) {
    const OriginId root = (*this)[id].askedSize ? 0 : indexOf(id);
    const Key key{root, site, origins_.size() < kMostOrigins ? address : 0, object.variable, object.born};
    const auto [entry, isNew] = ids_.try_emplace(key, origins_.size());
    if (isNew) {
        ValueOrigin origin = origins_[root];
        if (root == 0) {
            // An array that was never filled is one mistake; the members of a structure are one each.
            const bool isArray = object.variable != nullptr && object.variable->is(Type::Kind::Array);
            const Address part = isArray ? 0 : address - object.address;
            const Key cause{0, 0, part, object.variable, object.born};
            origin.source = UseEvent::Source::Wram;
            origin.cause = causes_.try_emplace(cause, causes_.size() + 1).first->second;
        }
        origin.read = site;
        origin.mramAddress = address - origin.distance;
        origin.object = object;
        origin.address = address;
        origin.size = size;
        origins_.push_back(origin);
    }
    return entry->second | kOriginRead | (id & kOriginComputed);
}

} // namespace dpucheck::engine
