#pragma once

#include <cstdint>

namespace dpucheck::engine {

/// An instruction slot. Its ELF address is 0x80000000 + 8 * pc.
using Pc = std::uint16_t;
/// An offset in WRAM or MRAM, without the ELF's base.
using Address = std::uint32_t;

constexpr unsigned kMaxTasklets = 24;
constexpr unsigned kIramSlots = 4096;
constexpr unsigned kWramBytes = 64 * 1024;
constexpr unsigned kMramBytes = 64 * 1024 * 1024;
constexpr unsigned kLockBits = 256;
constexpr unsigned kMaxDmaBytes = 2048;
constexpr unsigned kNullBytes = 16; ///< The null slot at WRAM address 0, with its padding.

/// `Cause` is no memory: it numbers the sources of undefined values, so that they can be marked like bytes.
enum class Space : std::uint8_t { Wram, Mram, Cause };

/// The half-open range [begin, end) of one space.
struct Span {
    Space space = Space::Wram;
    std::int64_t begin = 0;
    std::int64_t end = 0;

    bool empty() const { return end <= begin; }
    bool overlaps(const Span& other) const {
        return space == other.space && !empty() && !other.empty() && begin < other.end && other.begin < end;
    }
};

inline Span spanOf(Space space, Address address, std::uint32_t size) {
    return {space, address, std::int64_t{address} + size};
}

/// An instruction with the calls that led to it. It means something only until the next program is loaded.
using Site = std::uint32_t;
constexpr Site kNoSite = 0xffffffff;

constexpr Site makeSite(std::uint32_t context, Pc pc) {
    return context * kIramSlots + pc;
}
constexpr Pc pcOf(Site site) {
    return site % kIramSlots;
}
constexpr std::uint32_t contextOf(Site site) {
    return site / kIramSlots;
}

} // namespace dpucheck::engine
