#include "engine/ordering/fetches.h"

namespace dpucheck::engine {
namespace {

/// Beyond the usual number, those that have been loaded from make room.
constexpr std::size_t kUsuallyOpen = 8, kMostOpen = 512, kMostConflicts = 64;
constexpr std::size_t kMostCrowdedOut = 256;

} // namespace

MramState Fetches::withRead(MramState state, const Tasklet& reader, const OldRead& read) {
    auto* slot =
        std::ranges::find(state.reads, taskletOf(read.stamp.epoch), [](Stamp old) { return taskletOf(old.epoch); });
    if (slot == state.reads.end())
        slot = std::ranges::find_if(state.reads, [&](Stamp old) { return reader.clock.follows(old.epoch); });
    if (slot == state.reads.end()) {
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
    for (std::deque<OldRead>& reads : crowdedOut_)
        reads.clear();
}

std::vector<Race> Fetches::begin(const Wram& wram, Mram& mram, const Tasklets& tasklets, const Tasklet& tasklet, Pc pc,
                                 const Move& move) {
    std::vector<Race> races;
    const Span buffer = spanOf(Space::Wram, move.wram, move.size);
    settle(wram, mram, tasklet, buffer, races);
    for (const std::uint8_t earlier : {fetchedBy_[buffer.begin / 8], fetchedBy_[buffer.end / 8 - 1]})
        if (earlier != tasklet.id)
            settle(wram, mram, tasklets[earlier], buffer, races);
    std::fill_n(&fetchedBy_[move.wram / 8], move.size / 8, tasklet.id);
    std::vector<Fetch>& open = open_[tasklet.id];
    while (open.size() == kMostOpen ||
           (open.size() >= kUsuallyOpen && reliedOn(wram, open.front().wram + open.front().size - 8) != 0))
        settle(wram, mram, tasklet, spanOf(Space::Wram, open.front().wram, 1), races);
    std::fill_n(&touched_[move.wram / 4], move.size / 4, 0);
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
    for (unsigned id = 0; id < kMaxTasklets; ++id)
        for (Fetch& fetch : reach_[id].overlaps(mram) ? std::span(open_[id]) : std::span<Fetch>())
            if (fetch.mram < mram.end && mram.begin < fetch.mram + fetch.size &&
                !writer.clock.follows(fetch.stamp.epoch) && fetch.conflicts.size() < kMostConflicts)
                fetch.conflicts.push_back({std::max<Address>(fetch.mram, mram.begin),
                                           std::min<Address>(fetch.mram + fetch.size, mram.end), stamp, changed});
}

bool Fetches::isWriteBack(const Tasklet& tasklet, const Move& move) const {
    return std::ranges::any_of(open_[tasklet.id], [&](const Fetch& fetch) {
        return fetch.mram - fetch.wram == move.mram - move.wram &&
               contains(spanOf(Space::Wram, fetch.wram, fetch.size), spanOf(Space::Wram, move.wram, move.size));
    });
}

std::uint8_t Fetches::changedAt(const Wram& wram, Address address) const {
    const auto changed = [&](Address word) {
        const unsigned stored = touched_[word / 4] >> kStoredShift;
        return wram.at(word).isFetched() ? 0 : stored != 0 ? stored : 15;
    };
    return changed(address) | changed(address + 4) << 4;
}

std::uint8_t Fetches::reliedOn(const Wram& wram, Address address) const {
    const auto loaded = [&](Address word) {
        const unsigned narrow = touched_[word / 4] & 15;
        return !wram.at(word).isReliedOn() ? 0 : narrow != 0 ? narrow : 15;
    };
    return loaded(address) | loaded(address + 4) << 4;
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
    const Address end = fetch.mram + fetch.size;
    Span relied{Space::Mram, end, 0};
    for (Address first = fetch.mram, last = 0; first < end; first = last) {
        const std::uint8_t bytes = bytesOf(first);
        for (last = first + 8; last < end && bytesOf(last) == bytes;)
            last += 8;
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
