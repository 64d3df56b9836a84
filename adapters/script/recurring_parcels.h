#pragma once

#include "simulator/host/parcel.h"

#include <unordered_set>

namespace dpucheck::adapters {

/// Keeps the parcels that are asked for a second time, as those of a broadcast are, up to what one DPU can hold. What
/// only one DPU was sent takes no room.
class RecurringParcels {
public:
    simulator::Parcel get(const base::Digest& name, const std::function<simulator::Parcel()>& read);

private:
    std::unordered_set<base::Digest, base::Digest::Hash> seen_;
    std::unordered_map<base::Digest, simulator::Parcel, base::Digest::Hash> kept_;
    std::size_t keptPages_ = 0;
};

} // namespace dpucheck::adapters
