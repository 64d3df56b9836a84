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
    const Address word = address / 4;
    recordRead(reads_.makeRoom(tasklet.id, word, word + 1)[word], address, cell, tasklet, bytesOf(address, size),
               stamp.site);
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
        races.push_back({{*write, true}, {stamp, true}, span, isSameEpoch(reads_.at(tasklet.id, address / 4), stamp)});
    const std::uint32_t others = cell.readers() & ~tasklet.bit;
    for (std::uint32_t readers = cell.readers(); readers != 0; readers &= readers - 1) {
        const int reader = std::countr_zero(readers);
        const Stamp read = reads_.at(reader, address / 4);
        if (conflicts(tasklet, read, bytes))
            races.push_back({{read, false}, {stamp, true}, span});
        if ((read.epoch & ~bytes & kEpochBytes) == 0)
            cell.dropReader(1U << reader);
    }
    for (const Stamp& read : stampsAt(displaced_, address))
        if ((others >> taskletOf(read.epoch) & 1) != 0 && conflicts(tasklet, read, bytes))
            races.push_back({{read, false}, {stamp, true}, span});
    recordWrite(cell, stamp, address, size);
    return races;
}

std::optional<Side> Races::unorderedAccess(const Cell& cell, const Tasklet& tasklet, Address word) const {
    if (const Stamp* write = racingWrite(cell, tasklet, word, 4))
        return Side{*write, true};
    for (std::uint32_t readers = cell.readers(); readers != 0; readers &= readers - 1)
        if (const Stamp read = reads_.at(std::countr_zero(readers), word / 4); !tasklet.clock.follows(read.epoch))
            return Side{read, false};
    return std::nullopt;
}

void Races::forget(const Span& span) {
    for (Address byte = span.begin; byte < span.end && byte / kPageBytes < displaced_.size(); ++byte)
        if (displaced_.find(byte / kPageBytes) != nullptr)
            displace({}, byte);
}

std::span<const Stamp, 4> Races::stampsAt(const StampsByByte& stamps, Address address) {
    static constexpr std::array<Stamp, 4> kNone{};
    const auto* page = stamps.find(address / kPageBytes);
    return page != nullptr ? std::span<const Stamp, 4>(&(*page)[address % kPageBytes & ~3U], 4) : std::span(kNone);
}

void Races::displace(Stamp read, Address byte) {
    displaced_.edit(byte / kPageBytes)[byte % kPageBytes] = read;
}

const Stamp* Races::racingWrite(const Cell& cell, const Tasklet& tasklet, Address address, unsigned size) const {
    if (!cell.isSplit())
        return conflicts(tasklet, cell.write, bytesOf(address, size)) ? &cell.write : nullptr;
    for (const Stamp& write : stampsAt(byteWrites_, address).subspan(address % 4, size))
        if (!tasklet.clock.follows(write.epoch))
            return &write;
    return nullptr;
}

void Races::recordWrite(Cell& cell, Stamp stamp, Address address, unsigned size) {
    if (!cell.isSplit() && (isSameEpoch(cell.write, stamp) || (cell.write.epoch & ~stamp.epoch & kEpochBytes) == 0)) {
        cell.write = {stamp.epoch | (cell.write.epoch & kEpochBytes), stamp.site};
        return;
    }
    Stamp* bytes = &byteWrites_.edit(address / kPageBytes)[address % kPageBytes & ~3U];
    for (unsigned byte = 0; byte < 4 && !cell.isSplit(); ++byte)
        bytes[byte] = (cell.write.epoch >> byte & 1) != 0 ? cell.write : Stamp{};
    std::fill_n(bytes + address % 4, size, stamp);
    cell.setSplit(!std::all_of(bytes, bytes + 4, [&](Stamp other) { return isSameEpoch(other, stamp); }));
    if (!cell.isSplit())
        cell.write = {stamp.epoch | kEpochBytes, stamp.site};
}

} // namespace dpucheck::engine
