#include "debug/why/demand.h"

#include "base/error.h"

namespace dpucheck::debug {

Demand::Askers Demand::set(dpu::Space space, std::int64_t address, Askers askers) {
    const Askers before = at(space, address);
    if (before == askers)
        return before;
    Page& page = pages_[pageOf(space, address)];
    if (!page.bytes) {
        page.bytes = std::make_unique<std::array<Askers, kPageBytes>>();
        page.bytes->fill(page.all);
    }
    (*page.bytes)[address % kPageBytes] = askers;
    const int change = (askers != 0 ? 1 : 0) - (before != 0 ? 1 : 0);
    page.asked += change;
    bytes_ += change;
    // WRAM is small, and its pages would come and go with every store.
    if (space == dpu::Space::Mram && change != 0 && page.asked % kPageBytes == 0 &&
        std::ranges::count(*page.bytes, askers) == kPageBytes) {
        page.bytes.reset();
        page.all = askers;
    }
    return before;
}

Demand::Askers Demand::intern(const std::vector<std::size_t>& members) {
    if (sets_.size() > std::numeric_limits<Askers>::max())
        throw base::Error("the value depends on too many lines to tell them apart");
    const auto [entry, isNew] = ids_.try_emplace(members, sets_.size());
    if (isNew)
        sets_.push_back(members);
    return entry->second;
}

Demand::Askers Demand::joinUnlike(Askers one, Askers other) {
    Askers& known = unions_[std::uint32_t{one} << 16 | other];
    if (known == 0) {
        std::vector<std::size_t> members;
        std::ranges::set_union(sets_[one], sets_[other], std::back_inserter(members));
        known = intern(members);
    }
    return known;
}

} // namespace dpucheck::debug
