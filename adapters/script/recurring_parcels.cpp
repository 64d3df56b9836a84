#include "adapters/script/recurring_parcels.h"

namespace dpucheck::adapters {

simulator::Parcel RecurringParcels::get(const base::Digest& name, const std::function<simulator::Parcel()>& read) {
    constexpr std::size_t kMostSeen = 1 << 14, kMostPages = dpu::kMramBytes / simulator::Mram::kPageBytes;
    if (const auto found = kept_.find(name); found != kept_.end())
        return found->second;
    if (seen_.size() == kMostSeen)
        seen_.clear();
    simulator::Parcel parcel = read();
    if (seen_.insert(name).second)
        return parcel;
    if (keptPages_ + parcel.pieces.size() > kMostPages) {
        kept_.clear();
        keptPages_ = 0;
    }
    keptPages_ += parcel.pieces.size();
    return kept_.emplace(name, std::move(parcel)).first->second;
}

} // namespace dpucheck::adapters
