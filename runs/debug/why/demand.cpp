#include "debug/why/demand.h"

#include "base/error.h"

namespace dpucheck::debug {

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
