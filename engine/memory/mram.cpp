#include "engine/memory/mram.h"

namespace dpucheck::engine {

Mram::Mram() : states_(1) {}

std::size_t Mram::Hash::operator()(const MramState& state) const {
    constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
    const auto mix = [](std::uint64_t hash, Stamp stamp) {
        return (hash ^ hash >> 29 ^ (std::uint64_t{stamp.site} << 32 | stamp.epoch)) * kOdd;
    };
    std::uint64_t hash =
        mix((state.undefined + state.origin + (std::uint64_t{state.crowdedOut} << 32)) * kOdd, state.write);
    for (const Stamp& read : state.reads)
        hash = mix(hash, read);
    return hash;
}

std::pair<std::uint32_t, Address> Mram::runAt(Address begin, Address end) const {
    const Page& page = pages_[begin / kPageBytes];
    end = std::min(end, (begin / kPageBytes + 1) * kPageBytes);
    if (page.words == 0)
        return {page.uniform, end};
    const std::uint32_t* word = &(*storage_.find(page.words - 1))[begin % kPageBytes / 8];
    const std::uint32_t id = *word;
    while (begin < end && *word++ == id)
        begin += 8;
    return {id, begin};
}

std::uint32_t Mram::intern(const MramState& state) {
    const auto [entry, isNew] = ids_.try_emplace(state, 0);
    if (!isNew)
        return entry->second;
    if (unused_.empty()) {
        unused_.push_back(states_.size());
        states_.emplace_back();
    }
    entry->second = unused_.back();
    unused_.pop_back();
    states_[entry->second] = {state, 0};
    return entry->second;
}

void Mram::replace(Address begin, Address end, std::uint32_t old, const MramState& state) {
    if (state == states_[old].state)
        return;
    const std::uint32_t id = intern(state), count = (end - begin) / 8;
    Page& page = pages_[begin / kPageBytes];
    if (page.words == 0 && count == kPageWords) {
        page.uniform = id;
    } else {
        if (page.words == 0) {
            storage_.edit(storage_.size()).fill(page.uniform);
            page.words = storage_.size();
        }
        std::fill_n(&storage_.edit(page.words - 1)[begin % kPageBytes / 8], count, id);
    }
    states_[id].words += count;
    if (old == 0)
        return;
    states_[old].words -= count;
    if (states_[old].words == 0) {
        if (const auto entry = ids_.find(states_[old].state); entry != ids_.end() && entry->second == old)
            ids_.erase(entry);
        unused_.push_back(old);
    }
}

void Mram::forgetHistory() {
    ids_.clear();
    for (Shared& shared : states_)
        shared.state = {shared.state.undefined, 0, shared.state.hostWritten, {}, {}};
}

} // namespace dpucheck::engine
