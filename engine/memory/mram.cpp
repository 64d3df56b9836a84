#include "engine/memory/mram.h"

#include <new>

namespace dpucheck::engine {
namespace {

/// The place of the last of the sorted numbers that is at most `limit`; the first is. It takes no branch on them.
std::size_t lastUpTo(const std::vector<std::uint32_t>& numbers, std::uint32_t limit) {
    std::size_t place = 0;
    for (std::size_t left = numbers.size(); left > 1; left -= left / 2)
        place += numbers[place + left / 2] <= limit ? left / 2 : 0;
    return place;
}

} // namespace

Mram::Mram() : states_(1), buckets_(16) {}

std::size_t Mram::footprint() const {
    return regions_.footprint(sizeof(Region) + 2 * runs_ * sizeof(Run) / std::max<std::size_t>(dividedRegions_, 1)) +
           states_.size() * sizeof(Shared) + (ofRegion_.size() + buckets_.size()) * sizeof(std::uint32_t);
}

std::pair<std::uint32_t, Address> Mram::runAt(Address begin, Address end) const {
    const std::size_t index = begin / kRegionBytes;
    const Region* region = regions_.find(index);
    const Address page = begin - begin % kPageBytes;
    if (region == nullptr || (*region)[begin % kRegionBytes / kPageBytes].empty()) {
        const bool isWhole = region == nullptr && begin % kRegionBytes == 0 && end - begin >= kRegionBytes;
        return {index < ofRegion_.size() ? ofRegion_[index] : 0,
                isWhole ? begin + kRegionBytes : std::min(end, page + kPageBytes)};
    }
    const std::vector<Run>& runs = (*region)[begin % kRegionBytes / kPageBytes];
    const std::size_t place = lastUpTo(runs, (begin - page) / 8 << kIdBits | kIdMask);
    return {runs[place] & kIdMask,
            std::min(end, page + (place + 1 < runs.size() ? 8 * (runs[place + 1] >> kIdBits) : kPageBytes))};
}

void Mram::replace(Address begin, Address end, std::uint32_t old, const MramState& state) {
    if (state == states_[old].state)
        return;
    const std::uint32_t id = intern(state), count = (end - begin) / 8;
    if (begin / kRegionBytes >= ofRegion_.size())
        ofRegion_.resize(begin / kRegionBytes + 1);
    if (end - begin == kRegionBytes)
        ofRegion_[begin / kRegionBytes] = id;
    else
        replaceInPage(begin, end, id);
    states_[id].words += count;
    if (old != 0 && (states_[old].words -= count) == 0)
        release(old);
}

void Mram::replaceInPage(Address begin, Address end, std::uint32_t id) {
    const std::size_t index = begin / kRegionBytes;
    dividedRegions_ += regions_.find(index) == nullptr ? 1 : 0;
    std::vector<Run>& runs = regions_.edit(index)[begin % kRegionBytes / kPageBytes];
    runs_ -= runs.size();
    if (runs.empty())
        runs.push_back(ofRegion_[index]);
    const std::uint32_t first = begin % kPageBytes / 8, last = first + (end - begin) / 8;
    auto run = runs.begin() + static_cast<std::ptrdiff_t>(lastUpTo(runs, first << kIdBits | kIdMask));
    const std::uint32_t old = *run & kIdMask;
    if (last < (run + 1 != runs.end() ? run[1] >> kIdBits : kPageBytes / 8))
        run = runs.insert(run + 1, last << kIdBits | old) - 1;
    else if (run + 1 != runs.end() && (run[1] & kIdMask) == id)
        runs.erase(run + 1);
    if (*run >> kIdBits != first)
        runs.insert(run + 1, first << kIdBits | id);
    else if (run != runs.begin() && (run[-1] & kIdMask) == id)
        runs.erase(run);
    else
        *run = first << kIdBits | id;
    runs_ += runs.size();
}

std::uint32_t& Mram::bucketOf(const MramState& state) {
    constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
    const auto bitsOf = [](Stamp stamp) { return std::uint64_t{stamp.site} << 32 | stamp.epoch; };
    std::uint64_t hash = (state.undefined + state.origin + (std::uint64_t{state.crowdedOut} << 32)) * kOdd;
    for (const Stamp stamp : {state.write, state.reads[0], state.reads[1], state.reads[2]})
        hash = (hash ^ hash >> 29 ^ bitsOf(stamp)) * kOdd;
    return buckets_[hash >> std::countl_zero(buckets_.size() - 1)];
}

std::uint32_t Mram::intern(const MramState& state) {
    if (states_.size() > 2 * buckets_.size())
        rehash(4 * buckets_.size());
    std::uint32_t& bucket = bucketOf(state);
    for (std::uint32_t id = bucket; id != 0; id = states_[id].next)
        if (states_[id].state == state)
            return id;
    if (unused_ == 0) {
        if (states_.size() > kIdMask) // Each word of MRAM would need a state of its own.
            throw std::bad_alloc();
        states_.emplace_back();
        unused_ = states_.size() - 1;
    }
    const std::uint32_t id = std::exchange(unused_, states_[unused_].next);
    states_[id] = {state, 0, bucket};
    return bucket = id;
}

void Mram::release(std::uint32_t id) {
    std::uint32_t* link = &bucketOf(states_[id].state);
    while (*link != 0 && *link != id)
        link = &states_[*link].next;
    if (*link == id)
        *link = states_[id].next;
    states_[id].next = std::exchange(unused_, id);
}

void Mram::rehash(std::size_t buckets) {
    for (const std::uint32_t first : std::exchange(buckets_, std::vector<std::uint32_t>(buckets)))
        for (std::uint32_t id = first; id != 0;)
            id = std::exchange(states_[id].next, std::exchange(bucketOf(states_[id].state), id));
}

void Mram::forgetHistory() {
    std::ranges::fill(buckets_, 0);
    for (Shared& shared : states_)
        shared.state = {shared.state.undefined, 0, shared.state.hostWritten, {}, {}};
}

} // namespace dpucheck::engine
