#include "engine/ordering/fetches.h"

namespace dpucheck::engine {
namespace {

/// Beyond the usual number, those that have been loaded from make room.
constexpr std::size_t kUsuallyOpen = 8, kMostOpen = 512, kMostConflicts = 64;
constexpr std::size_t kMostCrowdedOut = 256;

/// The bytes of the 8 at `address` that the program has relied on.
std::uint8_t reliedOn(const Wram& wram, Address address) {
    const auto loaded = [](const Cell& cell) {
        return !cell.isReliedOn() ? 0 : cell.narrowlyLoaded() != 0 ? cell.narrowlyLoaded() : 15;
    };
    return loaded(wram.at(address)) | loaded(wram.at(address + 4)) << 4;
}

/// Where the words from `address` on stop being relied on as the first of them is, at the latest `end`.
Address endOfLikeReliance(const Wram& wram, Address address, Address end) {
    const Cell* const first = &wram.at(address);
    const std::uint8_t bytes = reliedOn(wram, address);
    for (address += 8; address < end; address += 8)
        if (const Cell* cells = &wram.at(address); (!cells[0].isUsedLike(first[0]) || !cells[1].isUsedLike(first[1])) &&
                                                   reliedOn(wram, address) != bytes) [[unlikely]]
            break;
    return address;
}

} // namespace

MramState Fetches::withRead(MramState state, const Tasklet& reader, const OldRead& read) {
    auto* slot =
        std::ranges::find(state.reads, taskletOf(read.stamp.epoch), [](Stamp old) { return taskletOf(old.epoch); });
    if (slot == state.reads.end())
        slot = std::ranges::find_if(state.reads, [&](Stamp old) { return reader.clock.follows(old.epoch); });
    if (slot == state.reads.end()) {
        crowdedOut_.resize(kMaxTasklets);
        std::deque<OldRead>& own = crowdedOut_[reader.id];
        if (own.size() == kMostCrowdedOut)
            own.pop_front();
        own.push_back(read);
        state.crowdedOut |= reader.bit;
        return state;
    }
    std::uint8_t& bytes = state.readBytes[slot - state.reads.begin()];
    bytes = read.bytes | (slot->epoch == read.stamp.epoch ? bytes : 0);
    *slot = read.stamp;
    return state;
}

std::optional<Fetches::OldRead> Fetches::crowdedOutRead(const Tasklet& writer, const MramState& state,
                                                        const Span& words, std::uint8_t changed) const {
    if (crowdedOut_.empty())
        return std::nullopt;
    for (std::uint32_t readers = state.crowdedOut & ~writer.bit; readers != 0; readers &= readers - 1) {
        const std::deque<OldRead>& own = crowdedOut_[std::countr_zero(readers)];
        for (auto read = own.rbegin(); read != own.rend() && !writer.clock.follows(read->stamp.epoch); ++read)
            if (read->begin < words.end && words.begin < read->end && (read->bytes & changed) != 0)
                return *read;
    }
    return std::nullopt;
}

void Fetches::clear() {
    for (std::vector<Fetch>& fetches : open_)
        fetches.clear();
    crowdedOut_.clear();
}

std::vector<Race> Fetches::begin(const Wram& wram, Mram& mram, const Tasklets& tasklets, const Tasklet& tasklet, Pc pc,
                                 const Move& move) {
    std::vector<Race> races;
    const Span buffer = spanOf(Space::Wram, move.wram, move.size);
    settle(wram, mram, tasklet, buffer, races);
    for (const int earlier : {wram.at(buffer.begin).fetcher(), wram.at(buffer.end - 8).fetcher()})
        if (earlier != tasklet.id)
            settle(wram, mram, tasklets[earlier], buffer, races);
    std::vector<Fetch>& open = open_[tasklet.id];
    while (open.size() == kMostOpen ||
           (open.size() >= kUsuallyOpen && reliedOn(wram, open.front().wram + open.front().size - 8) != 0))
        settle(wram, mram, tasklet, spanOf(Space::Wram, open.front().wram, 1), races);
    Span& reach = reach_[tasklet.id];
    reach = {Space::Mram, open.empty() ? move.mram : std::min<std::int64_t>(reach.begin, move.mram),
             std::max<std::int64_t>(open.empty() ? 0 : reach.end, move.mram + move.size)};
    open.push_back({move.wram, move.mram, move.size, {tasklet.epoch | kEpochBytes, tasklet.site(pc)}, {}});
    return races;
}

void Fetches::noteEarlierWrite(const Tasklet& tasklet, Address begin, Address end, const MramState& state) {
    open_[tasklet.id].back().conflicts.push_back({begin, end, state.write, state.changed});
}

void Fetches::noteWrite(const Tasklet& writer, Stamp stamp, const Span& mram, std::uint8_t changed) {
    for (unsigned id = 0; id < kMaxTasklets; ++id) {
        if (reach_[id].end <= mram.begin || mram.end <= reach_[id].begin)
            continue;
        for (Fetch& fetch : open_[id])
            if (fetch.mram < mram.end && mram.begin < fetch.mram + fetch.size &&
                !writer.clock.follows(fetch.stamp.epoch) && fetch.conflicts.size() < kMostConflicts)
                fetch.conflicts.push_back({std::max<Address>(fetch.mram, mram.begin),
                                           std::min<Address>(fetch.mram + fetch.size, mram.end), stamp, changed});
    }
}

bool Fetches::isWriteBack(const Tasklet& tasklet, const Move& move) const {
    return std::ranges::any_of(open_[tasklet.id], [&](const Fetch& fetch) {
        return fetch.mram - fetch.wram == move.mram - move.wram &&
               contains(spanOf(Space::Wram, fetch.wram, fetch.size), spanOf(Space::Wram, move.wram, move.size));
    });
}

std::uint8_t Fetches::changedAt(const Wram& wram, Address address) {
    const auto changed = [](const Cell& cell) {
        return cell.isFetched() ? 0 : cell.narrowlyStored() != 0 ? cell.narrowlyStored() : 15;
    };
    return changed(wram.at(address)) | changed(wram.at(address + 4)) << 4;
}

void Fetches::settle(const Wram& wram, Mram& mram, const Tasklet& tasklet, const Span& buffer,
                     std::vector<Race>& races) {
    std::erase_if(open_[tasklet.id], [&](const Fetch& fetch) {
        const bool overlaps = fetch.wram < buffer.end && buffer.begin < fetch.wram + fetch.size;
        if (overlaps)
            close(wram, mram, tasklet, fetch, races);
        return overlaps;
    });
}

void Fetches::close(const Wram& wram, Mram& mram, const Tasklet& tasklet, const Fetch& fetch,
                    std::vector<Race>& races) {
    const auto bytesOf = [&](Address word) { return reliedOn(wram, fetch.wram + (word - fetch.mram)); };
    for (const Fetch::Conflict& conflict : fetch.conflicts)
        for (Address word = conflict.begin; word < conflict.end; word += 8)
            if ((bytesOf(word) & conflict.changed) != 0) {
                races.push_back({{conflict.write, true}, {fetch.stamp, false}, spanOf(Space::Mram, word, 8)});
                break;
            }
    const Address end = fetch.mram + fetch.size, distance = fetch.wram - fetch.mram;
    Span relied{Space::Mram, end, 0};
    for (Address first = fetch.mram, last = 0; first < end; first = last) {
        const std::uint8_t bytes = bytesOf(first);
        last = endOfLikeReliance(wram, first + distance, end + distance) - distance;
        if (bytes == 0)
            continue;
        relied = {Space::Mram, std::min<std::int64_t>(relied.begin, first), last};
        mram.update(first, last, [&](Address begin, Address next, const MramState& state) {
            return withRead(state, tasklet, {begin, next, fetch.stamp, bytes});
        });
    }
    if (!relied.empty())
        walks_.note(fetch.stamp.site, false, relied);
}

} // namespace dpucheck::engine
