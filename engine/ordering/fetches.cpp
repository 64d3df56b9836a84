#include "engine/ordering/fetches.h"

namespace dpucheck::engine {
namespace {

constexpr std::size_t kMostOpen = 8, kMostConflicts = 64;

MramState withRead(MramState state, const Tasklet& reader, Stamp stamp) {
    auto* slot =
        std::ranges::find(state.reads, taskletOf(stamp.epoch), [](Stamp read) { return taskletOf(read.epoch); });
    if (slot == state.reads.end())
        slot = std::ranges::find_if(state.reads, [&](Stamp read) { return reader.clock.follows(read.epoch); });
    *(slot == state.reads.end() ? &state.reads.back() : slot) = stamp;
    return state;
}

} // namespace

void Fetches::clear() {
    for (std::vector<Fetch>& fetches : open_)
        fetches.clear();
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
    if (open.size() == kMostOpen)
        settle(wram, mram, tasklet, spanOf(Space::Wram, open.front().wram, 1), races);
    open.push_back({move.wram, move.mram, move.size, {tasklet.epoch | kEpochBytes, tasklet.site(pc)}, {}});
    return races;
}

void Fetches::noteEarlierWrite(const Tasklet& tasklet, Address begin, Address end, Stamp write) {
    open_[tasklet.id].back().conflicts.push_back({begin, end, write});
}

void Fetches::noteWrite(const Tasklet& writer, Stamp stamp, const Span& mram) {
    for (std::vector<Fetch>& fetches : open_)
        for (Fetch& fetch : fetches)
            if (fetch.mram < mram.end && mram.begin < fetch.mram + fetch.size &&
                !writer.clock.follows(fetch.stamp.epoch) && fetch.conflicts.size() < kMostConflicts)
                fetch.conflicts.push_back({std::max<Address>(fetch.mram, mram.begin),
                                           std::min<Address>(fetch.mram + fetch.size, mram.end), stamp});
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
    const auto wasReliedOn = [&](Address word) {
        const Cell* cells = &wram.at(fetch.wram + (word - fetch.mram));
        return cells[0].isReliedOn() || cells[1].isReliedOn();
    };
    for (const Fetch::Conflict& conflict : fetch.conflicts)
        for (Address word = conflict.begin; word < conflict.end; word += 8)
            if (wasReliedOn(word)) {
                races.push_back({{conflict.write, true}, {fetch.stamp, false}, spanOf(Space::Mram, word, 8)});
                break;
            }
    const Address end = fetch.mram + fetch.size;
    for (Address first = fetch.mram; first < end; first += 8) {
        Address last = first;
        while (last < end && wasReliedOn(last))
            last += 8;
        mram.update(first, last,
                    [&](Address, Address, const MramState& state) { return withRead(state, tasklet, fetch.stamp); });
        first = last;
    }
}

} // namespace dpucheck::engine
