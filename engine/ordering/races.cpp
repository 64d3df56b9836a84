#include "engine/ordering/races.h"

#include <bit>
#include <span>

namespace dpucheck::engine {
namespace {

/// The bytes of its word that an access covers, as an Epoch has them.
constexpr Epoch bytesOf(Address address, unsigned size) {
    return ((1 << size) - 1) << address % 4;
}

bool conflicts(const Tasklet& tasklet, Stamp stamp, Epoch bytes) {
    return (stamp.epoch & bytes) != 0 && !tasklet.clock.follows(stamp.epoch);
}

bool isSameEpoch(Stamp one, Stamp other) {
    return (one.epoch ^ other.epoch) <= kEpochBytes;
}

} // namespace

std::optional<Race> Races::noteRead(Cell& cell, const Tasklet& tasklet, Pc pc, Address address, unsigned size) {
    const Stamp stamp{tasklet.epoch | bytesOf(address, size), tasklet.site(pc)};
    recordRead(reads_[tasklet.firstRead + address / 4], address, cell, tasklet, bytesOf(address, size), stamp.site);
    cell.addReader(tasklet.bit);
    if (const Stamp* write = racingWrite(cell, tasklet, address, size))
        return Race{{*write, true}, {stamp, false}, spanOf(Space::Wram, address, size)};
    return std::nullopt;
}

std::vector<Race> Races::noteWrite(Cell& cell, const Tasklet& tasklet, Pc pc, Address address, unsigned size) {
    const Epoch bytes = bytesOf(address, size);
    const Stamp stamp{tasklet.epoch | bytes, tasklet.site(pc)};
    const Span span = spanOf(Space::Wram, address, size);
    std::vector<Race> races;
    if (const Stamp* write = racingWrite(cell, tasklet, address, size))
        races.push_back(
            {{*write, true}, {stamp, true}, span, isSameEpoch(reads_[tasklet.firstRead + address / 4], stamp)});
    const std::uint32_t others = cell.readers() & ~tasklet.bit;
    for (std::uint32_t readers = cell.readers(); readers != 0; readers &= readers - 1) {
        const int reader = std::countr_zero(readers);
        const Stamp read = reads_[firstReadOf(reader) + address / 4];
        if (conflicts(tasklet, read, bytes))
            races.push_back({{read, false}, {stamp, true}, span});
        if ((read.epoch & ~bytes & kEpochBytes) == 0)
            cell.dropReader(1U << reader);
    }
    for (const Stamp& read : std::span(&displaced_[address & ~3U], others != 0 ? 4 : 0))
        if ((others >> taskletOf(read.epoch) & 1) != 0 && conflicts(tasklet, read, bytes))
            races.push_back({{read, false}, {stamp, true}, span});
    recordWrite(cell, stamp, address, size);
    return races;
}

std::optional<Side> Races::unorderedAccess(const Cell& cell, const Tasklet& tasklet, Address word) const {
    if (const Stamp* write = racingWrite(cell, tasklet, word, 4))
        return Side{*write, true};
    for (std::uint32_t readers = cell.readers(); readers != 0; readers &= readers - 1)
        if (const Stamp read = reads_[firstReadOf(std::countr_zero(readers)) + word / 4];
            !tasklet.clock.follows(read.epoch))
            return Side{read, false};
    return std::nullopt;
}

void Races::forget(const Span& span) {
    for (Stamp& read : std::span(&displaced_[span.begin], span.end - span.begin))
        if (read.epoch != 0) // A page that is only read costs no memory.
            read = {};
}

const Stamp* Races::racingWrite(const Cell& cell, const Tasklet& tasklet, Address address, unsigned size) const {
    if (!cell.isSplit())
        return conflicts(tasklet, cell.write, bytesOf(address, size)) ? &cell.write : nullptr;
    for (Address byte = address; byte < address + size; ++byte)
        if (!tasklet.clock.follows(byteWrites_[byte].epoch))
            return &byteWrites_[byte];
    return nullptr;
}

void Races::recordWrite(Cell& cell, Stamp stamp, Address address, unsigned size) {
    Stamp* bytes = &byteWrites_[address & ~3U];
    if (!cell.isSplit()) {
        if (isSameEpoch(cell.write, stamp) || (cell.write.epoch & ~stamp.epoch & kEpochBytes) == 0) {
            cell.write = {stamp.epoch | (cell.write.epoch & kEpochBytes), stamp.site};
            return;
        }
        for (unsigned byte = 0; byte < 4; ++byte)
            bytes[byte] = (cell.write.epoch >> byte & 1) != 0 ? cell.write : Stamp{};
    }
    std::fill_n(bytes + address % 4, size, stamp);
    cell.setSplit(!std::all_of(bytes, bytes + 4, [&](Stamp other) { return isSameEpoch(other, stamp); }));
    if (!cell.isSplit())
        cell.write = {stamp.epoch | kEpochBytes, stamp.site};
}

} // namespace dpucheck::engine
