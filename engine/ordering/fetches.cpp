#include "engine/ordering/fetches.h"

#include "engine/ordering/races.h"

namespace dpucheck::engine {
namespace {

constexpr std::size_t kMostOpen = 8, kMostConflicts = 64;

bool wasReliedOn(const Core& core, const Fetch& fetch, Address mram) {
    constexpr std::uint32_t kBoth = Cell::kFetched | Cell::kLoaded;
    const Cell* cells = &core.wram.at(fetch.wram + (mram - fetch.mram));
    return (cells[0].state & kBoth) == kBoth || (cells[1].state & kBoth) == kBoth;
}

MramState withRead(MramState state, const Tasklet& reader, Stamp stamp) {
    auto* slot =
        std::ranges::find(state.reads, taskletOf(stamp.epoch), [](Stamp read) { return taskletOf(read.epoch); });
    if (slot == state.reads.end())
        slot = std::ranges::find_if(state.reads, [&](Stamp read) { return reader.clock.follows(read.epoch); });
    *(slot == state.reads.end() ? &state.reads.back() : slot) = stamp;
    return state;
}

void settle(Core& core, const Tasklet& tasklet, const Fetch& fetch) {
    for (const Fetch::Conflict& conflict : fetch.conflicts)
        for (Address word = conflict.begin; word < conflict.end; word += 8)
            if (wasReliedOn(core, fetch, word)) {
                reportRace(core, {conflict.write, true}, {fetch.stamp, false}, spanOf(Space::Mram, word, 8), false);
                break;
            }
    const Address end = fetch.mram + fetch.size;
    for (Address first = fetch.mram; first < end; first += 8) {
        Address last = first;
        while (last < end && wasReliedOn(core, fetch, last))
            last += 8;
        core.mram.update(first, last, [&](Address, Address, const MramState& state) {
            return withRead(state, tasklet, fetch.stamp);
        });
        first = last;
    }
}

} // namespace

Fetch& beginFetch(Core& core, Tasklet& tasklet, Pc pc, Address wram, Address mram, std::uint32_t size) {
    const Span buffer = spanOf(Space::Wram, wram, size);
    settleFetches(core, tasklet, buffer);
    for (const std::uint8_t earlier : {core.fetchedBy[wram / 8], core.fetchedBy[(wram + size) / 8 - 1]})
        if (earlier != tasklet.id)
            settleFetches(core, core.tasklets[earlier], buffer);
    std::fill_n(&core.fetchedBy[wram / 8], size / 8, tasklet.id);
    if (tasklet.fetches.size() == kMostOpen)
        settleFetches(core, tasklet, spanOf(Space::Wram, tasklet.fetches.front().wram, 1));
    return tasklet.fetches.emplace_back(Fetch{wram, mram, size, {tasklet.epoch | kEpochBytes, tasklet.site(pc)}, {}});
}

void noteWriteOnFetches(Core& core, const Tasklet& writer, Stamp stamp, const Span& mram) {
    for (Tasklet& reader : core.threads())
        for (Fetch& fetch : reader.fetches)
            if (fetch.mram < mram.end && mram.begin < fetch.mram + fetch.size &&
                !writer.clock.follows(fetch.stamp.epoch) && fetch.conflicts.size() < kMostConflicts)
                fetch.conflicts.push_back({std::max<Address>(fetch.mram, mram.begin),
                                           std::min<Address>(fetch.mram + fetch.size, mram.end), stamp});
}

void settleFetches(Core& core, Tasklet& tasklet, const Span& wram) {
    std::erase_if(tasklet.fetches, [&](const Fetch& fetch) {
        const bool overlaps = fetch.wram < wram.end && wram.begin < fetch.wram + fetch.size;
        if (overlaps)
            settle(core, tasklet, fetch);
        return overlaps;
    });
}

} // namespace dpucheck::engine
