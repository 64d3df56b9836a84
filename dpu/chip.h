#pragma once

// The sizes and memories of a DPU.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

namespace dpucheck::dpu {

/// An instruction slot.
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

/// Where an executable has each memory. WRAM is at 0.
constexpr std::uint32_t kMramBase = 0x08000000, kIramBase = 0x80000000, kLockBase = 0xf0000000;

constexpr std::uint64_t kWordMask = (std::uint64_t{1} << 48) - 1; ///< The bits of an instruction.
constexpr unsigned kSlotBytes = 8;                                ///< Of an instruction in an executable.

constexpr std::uint32_t elfAddressOf(std::uint32_t pc) {
    return kIramBase + kSlotBytes * pc;
}

/// The sizes of one DPU; none is above its limit.
struct Chip {
    std::uint32_t threads = kMaxTasklets;
    std::uint32_t iramSlots = kIramSlots;
    std::uint32_t wramBytes = kWramBytes;
    std::uint32_t mramBytes = kMramBytes;
};

/// `Cause` is no memory: it numbers the sources of undefined values, so that they can be marked like bytes.
enum class Space : std::uint8_t { Wram, Mram, Cause, Iram };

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

inline bool contains(const Span& outer, const Span& inner) {
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

/// The part of `access` that lies outside `limit`; all of it if it sticks out at both ends.
inline Span excessOf(Span access, const Span& limit) {
    if (access.begin >= limit.begin)
        access.begin = std::max(access.begin, std::min(limit.end, access.end));
    else if (access.end <= limit.end)
        access.end = std::min(access.end, limit.begin);
    return access;
}

constexpr std::int64_t roundedUpTo8(std::int64_t number) {
    return (number + 7) & ~std::int64_t{7};
}

} // namespace dpucheck::dpu
