#include "engine/ordering/races.h"

#include <bit>

namespace dpucheck::engine {
namespace {

bool conflicts(const Tasklet& tasklet, Stamp stamp, Epoch bytes) {
    return (stamp.epoch & bytes) != 0 && !tasklet.clock.follows(stamp.epoch);
}

/// An earlier write to some of the bytes that is not ordered before the tasklet's present.
const Stamp* racingWrite(const Core& core, const Tasklet& tasklet, Address address, unsigned size) {
    const Cell& cell = core.wram.at(address);
    if ((cell.state & Cell::kSplit) == 0)
        return conflicts(tasklet, cell.write, bytesOf(address, size)) ? &cell.write : nullptr;
    for (Address byte = address; byte < address + size; ++byte)
        if (!tasklet.clock.follows(core.wram.byteWrites[byte].epoch))
            return &core.wram.byteWrites[byte];
    return nullptr;
}

void recordWrite(Core& core, Stamp stamp, Address address, unsigned size) {
    Cell& cell = core.wram.at(address);
    Stamp* bytes = &core.wram.byteWrites[address & ~3U];
    const auto sameEpoch = [&](Stamp other) { return (other.epoch ^ stamp.epoch) <= kEpochBytes; };
    if ((cell.state & Cell::kSplit) == 0) {
        if (sameEpoch(cell.write) || (cell.write.epoch & ~stamp.epoch & kEpochBytes) == 0) {
            cell.write = {stamp.epoch | (cell.write.epoch & kEpochBytes), stamp.site};
            return;
        }
        for (unsigned byte = 0; byte < 4; ++byte)
            bytes[byte] = (cell.write.epoch >> byte & 1) != 0 ? cell.write : Stamp{};
        cell.state |= Cell::kSplit;
    }
    std::fill_n(bytes + address % 4, size, stamp);
    if (std::all_of(bytes, bytes + 4, sameEpoch)) {
        cell.state &= ~Cell::kSplit;
        cell.write = {stamp.epoch | kEpochBytes, stamp.site};
    }
}

/// Two writes to a volatile variable lose an update if the second writer read it before the first one wrote.
bool isPolled(const Core& core, Side earlier, Side later, Address address) {
    if (!core.watches.isFlag(address))
        return false;
    const Stamp read = core.wram.readsOf(taskletOf(later.stamp.epoch))[address / 4];
    return !earlier.writes || !later.writes || (read.epoch ^ later.stamp.epoch) > kEpochBytes;
}

} // namespace

void noteRead(Core& core, Tasklet& tasklet, Pc pc, Address address, unsigned size) {
    const Stamp stamp{tasklet.epoch | bytesOf(address, size), tasklet.site(pc)};
    if (const Stamp* write = racingWrite(core, tasklet, address, size))
        reportRace(core, {*write, true}, {stamp, false}, spanOf(Space::Wram, address, size), true);
    Stamp& last = tasklet.reads[address / 4];
    last = {(last.epoch ^ stamp.epoch) <= kEpochBytes ? last.epoch | stamp.epoch : stamp.epoch, stamp.site};
    core.wram.at(address).state |= tasklet.bit;
}

void noteWrite(Core& core, Tasklet& tasklet, Pc pc, Address address, unsigned size) {
    const Epoch bytes = bytesOf(address, size);
    const Stamp stamp{tasklet.epoch | bytes, tasklet.site(pc)};
    const Span span = spanOf(Space::Wram, address, size);
    Cell& cell = core.wram.at(address);
    const Stamp* write = racingWrite(core, tasklet, address, size);
    if (write != nullptr)
        reportRace(core, {*write, true}, {stamp, true}, span, true);
    bool reported = write != nullptr;
    for (std::uint32_t readers = cell.state & Cell::kReaders; readers != 0; readers &= readers - 1) {
        const int reader = std::countr_zero(readers);
        const Stamp read = core.wram.readsOf(reader)[address / 4];
        if (!reported && conflicts(tasklet, read, bytes)) {
            reportRace(core, {read, false}, {stamp, true}, span, true);
            reported = true;
        }
        if ((read.epoch & ~bytes & kEpochBytes) == 0)
            cell.state &= ~(1U << reader);
    }
    recordWrite(core, stamp, address, size);
}

void reportRace(Core& core, Side earlier, Side later, const Span& bytes, bool laterIsCurrent) {
    // The runtime guards its own data with locks that must not order the user's accesses, so they make no edges.
    constexpr Roles kSelfGuarded = kAllocatorRoles | kWaitingRoles;
    if (((core.contexts.rolesAt(earlier.stamp.site) | core.contexts.rolesAt(later.stamp.site)) & kSelfGuarded) != 0)
        return;
    const auto address = static_cast<Address>(bytes.begin);
    const Global* global = core.program->globalAt(bytes.space, address);
    if ((global != nullptr && global->runtime) || (bytes.space == Space::Wram && core.watches.isLockWord(address)))
        return;

    const auto order = [&](Side side) { return std::pair(!side.writes, core.contexts.userPc(side.stamp.site)); };
    const bool laterLeads = order(later) <= order(earlier);
    const Side lead = laterLeads ? later : earlier, other = laterLeads ? earlier : later;
    RaceEvent event;
    event.tasklet = static_cast<int>(taskletOf(lead.stamp.epoch));
    event.site = lead.stamp.site;
    event.isCurrent = laterLeads && laterIsCurrent;
    core.currentPc = pcOf(lead.stamp.site);
    event.otherTasklet = static_cast<int>(taskletOf(other.stamp.epoch));
    event.other = other.stamp.site;
    event.otherWrites = other.writes;
    event.polled = bytes.space == Space::Wram && isPolled(core, earlier, later, address);
    event.object = objectAt(core, bytes.space, address);
    event.space = bytes.space;
    event.address = address;
    event.size = bytes.end - bytes.begin;
    event.touched[0] = bytes;
    core.emit(event);
}

void tick(Core& core, Tasklet& tasklet) {
    tasklet.epoch += kEpochTick;
    tasklet.clock.latest[tasklet.id] = tasklet.epoch | kEpochBytes;
    if (tasklet.epoch >= kLastEpoch)
        forgetOrdering(core);
}

void forgetOrdering(Core& core) {
    for (Tasklet& tasklet : core.threads()) {
        tasklet.epoch = kEpochTick | tasklet.id << 4;
        tasklet.clock = {};
        tasklet.clock.latest[tasklet.id] = tasklet.epoch | kEpochBytes;
        tasklet.fetches.clear();
    }
    if (core.usage.launches != 0)
        for (Cell& cell : std::span(core.wram.cells.data(), kWramWords)) {
            cell.write = {};
            cell.state &= ~(Cell::kReaders | Cell::kSplit);
        }
    core.wram.reads.clear();
    core.mram.forgetHistory();
    core.locks.forgetClocks();
    core.watches.flagClocks.clear();
    core.heap.freedAt.clear();
}

} // namespace dpucheck::engine
