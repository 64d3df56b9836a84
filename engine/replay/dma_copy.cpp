#include "engine/replay/dma_copy.h"

#include "engine/ordering/fetches.h"
#include "engine/ordering/races.h"

namespace dpucheck::engine {
namespace {

using Source = UseEvent::Source;

void overwrite(Core& core, Tasklet& tasklet, Pc pc, Address begin, Address end, std::uint64_t undefined,
               OriginId origin) {
    const Stamp stamp{tasklet.epoch | kEpochBytes, tasklet.site(pc)};
    const std::uint32_t obstacles = (Cell::kReaders & ~tasklet.bit) | Cell::kSplit;
    const std::array<Value, 2> halves{Value{0, static_cast<std::uint32_t>(undefined), 0, origin},
                                      Value{0, static_cast<std::uint32_t>(undefined >> 32), 0, origin}};
    Cell* const cells = core.wram.cells.data();
    for (Address word = begin / 4; word < end / 4; ++word) {
        Cell& cell = cells[word];
        if ((cell.state & obstacles) != 0 || !tasklet.clock.follows(cell.write.epoch)) [[unlikely]]
            noteWrite(core, tasklet, pc, 4 * word, 4);
        cell.value = halves[word % 2];
        cell.write = stamp;
        cell.state = (cell.state & Cell::kWatched) | Cell::kFetched | Cell::kUnknown;
    }
}

/// Reads the WRAM side. Returns whether all of it is defined.
bool readBuffer(Core& core, Tasklet& tasklet, Pc pc, const Move& move) {
    const Stamp stamp{tasklet.epoch | kEpochBytes, tasklet.site(pc)};
    std::uint32_t undefined = 0;
    Cell* const cells = core.wram.cells.data();
    for (Address word = move.wram / 4; word < (move.wram + move.size) / 4; ++word) {
        Cell& cell = cells[word];
        if ((cell.state & Cell::kSplit) != 0 || !tasklet.clock.follows(cell.write.epoch)) [[unlikely]]
            noteRead(core, tasklet, pc, 4 * word, 4);
        tasklet.reads[word] = stamp;
        cell.state |= tasklet.bit | (cell.state & Cell::kLoaded) >> 1;
        undefined |= cell.value.undefined;
        if ((cell.value.tag & kHeapTag) != 0) [[unlikely]]
            if (Tracked* block = core.objects.find(cell.value.tag))
                block->accountedFor = true;
    }
    return undefined == 0;
}

/// The definedness of the 8 bytes at `address`, as MRAM will keep it.
std::pair<std::uint64_t, OriginId> contentAt(const Core& core, Address address) {
    const Value &low = core.wram.at(address).value, &high = core.wram.at(address + 4).value;
    const std::uint64_t undefined = std::uint64_t{high.undefined} << 32 | low.undefined;
    const bool highMatters = high.undefined != 0 && (low.undefined == 0 || (high.origin & kOriginComputed) != 0);
    return {undefined, undefined == 0 ? 0 : highMatters ? high.origin : low.origin};
}

OriginId originInMram(Core& core, Tasklet& tasklet, Pc pc, OriginId origin, Address begin, Address end) {
    if ((origin & kOriginComputed) != 0) {
        useUndefined(core, tasklet, pc, UseEvent::Purpose::Mram, origin);
        return origin;
    }
    // Bytes that nobody wrote and that only passed through WRAM are still just that.
    if ((origin & kOriginRead) == 0 && core.origins[origin].source == Source::Mram)
        return 0;
    return originOfRead(core, origin, tasklet.site(pc), begin, end - begin);
}

void writeMram(Core& core, Tasklet& tasklet, Stamp stamp, Address begin, Address end, const MramState& written) {
    core.mram.update(begin, end, [&](Address first, Address, const MramState& state) {
        const auto unordered = [&](Stamp other) { return !tasklet.clock.follows(other.epoch); };
        const auto* read = std::ranges::find_if(state.reads, unordered);
        if (unordered(state.write) || read != state.reads.end()) {
            const Side earlier = unordered(state.write) ? Side{state.write, true} : Side{*read, false};
            reportRace(core, earlier, {stamp, true}, spanOf(Space::Mram, first, 8), true);
        }
        return written;
    });
}

} // namespace

void copyFromMram(Core& core, Tasklet& tasklet, Pc pc, const Move& move, const Object& object, const Span& stray) {
    Fetch& fetch = beginFetch(core, tasklet, pc, move.wram, move.mram, move.size);
    const Address distance = move.wram - move.mram;
    core.mram.forEachRun(move.mram, move.mram + move.size, [&](Address begin, Address end, const MramState& state) {
        if (!tasklet.clock.follows(state.write.epoch))
            fetch.conflicts.push_back({begin, end, state.write});
        OriginId origin = state.origin;
        if (state.undefined != 0 && origin == 0)
            origin = core.origins.ofFetch(Source::Mram, tasklet.site(pc), object);
        overwrite(core, tasklet, pc, begin + distance, end + distance, state.undefined, origin);
    });
    if (stray.empty())
        return;
    const OriginId origin = core.origins.ofFetch(Source::Stray, tasklet.site(pc), object);
    const Span own = spanOf(object), moved = spanOf(Space::Mram, move.mram, move.size);
    for (const Span& part : {Span{Space::Mram, moved.begin, std::min(own.begin, moved.end)},
                             Span{Space::Mram, std::max(own.end, moved.begin), moved.end}})
        if (!part.empty())
            core.wram.forEachWord(part.begin + distance, part.end + distance, [&](Cell& cell, std::uint32_t mask) {
                cell.value.undefined |= mask;
                cell.value.origin = origin;
            });
}

void copyToMram(Core& core, Tasklet& tasklet, Pc pc, const Move& move) {
    const Stamp stamp{tasklet.epoch | kEpochBytes, tasklet.site(pc)};
    const bool allDefined = readBuffer(core, tasklet, pc, move);
    noteWriteOnFetches(core, tasklet, stamp, spanOf(Space::Mram, move.mram, move.size));
    const Address distance = move.mram - move.wram, end = move.wram + move.size;
    for (Address first = move.wram, last = 0; first < end; first = last) {
        const auto content = contentAt(core, first);
        for (last = allDefined ? end : first + 8; last < end && contentAt(core, last) == content;)
            last += 8;
        const OriginId origin = content.first == 0 ? 0 : originInMram(core, tasklet, pc, content.second, first, last);
        writeMram(core, tasklet, stamp, first + distance, last + distance, {content.first, origin, false, stamp, {}});
    }
}

} // namespace dpucheck::engine
