#pragma once

// Where doubtful values come from: those with undefined bits, and those made of a size that no DMA can have.

#include "engine/events.h"
#include "engine/memory/value.h"

#include <map>
#include <tuple>

namespace dpucheck::engine {

/// A new frame or block has origin 0, which costs nothing; what it belongs to is looked up at the first read.
struct ValueOrigin {
    UseEvent::Source source = UseEvent::Source::Register;
    Site fetch = kNoSite;
    Object mramObject;    ///< Or the variable that the host sent in part.
    Address distance = 0; ///< From the latest such fetch's place in MRAM to that in WRAM.
    Address mramAddress = 0;
    Site read = kNoSite;
    Object object;
    Address address = 0;
    std::uint32_t size = 0;
    std::int64_t cause = 0;
    const StrayBytes* sent = nullptr;
    std::optional<std::int32_t> askedSize; ///< Of a defined value; all else then means nothing.

    Span causeAsSpan() const {
        return source == UseEvent::Source::Register ? Span{} : Span{Space::Cause, cause, cause + 1};
    }
};

class Origins {
public:
    void load() { *this = {}; }
    std::size_t footprint() const { return origins_.size() * (sizeof(ValueOrigin) + 2 * kBytesOfEntry); }

    const ValueOrigin& operator[](OriginId id) const { return origins_[indexOf(id)]; }

    /// For the bytes that the DMA at `site` brings from MRAM that nobody wrote, or from outside `object`; or, with no
    /// site, for those of `object` that the host did not send.
    OriginId ofFetch(UseEvent::Source source, Site site, const Object& object, Address wram, Address mram);
    OriginId ofStray(const StrayBytes& sent);
    /// What `id` becomes when it is read from `object`.
    OriginId afterRead(OriginId id, Site site, const Object& object, Address address, std::uint32_t size);
    /// For what is computed from the size of a DMA. It is 0 if a DMA can have that size.
    OriginId ofAskedSize(std::int32_t size);

private:
    using Key = std::tuple<OriginId, Site, Address, const Variable*, Site>;

    static OriginId indexOf(OriginId id) { return id & kOriginIndex; }

    std::vector<ValueOrigin> origins_{1};
    std::map<Key, OriginId> ids_;
    std::map<Key, std::int64_t> causes_;
    std::map<std::int32_t, OriginId> sizes_;
    std::map<const StrayBytes*, OriginId> strays_;
};

} // namespace dpucheck::engine
