#pragma once

#include <cstdint>

namespace dpucheck::engine {

/// Says which object a pointer was derived from. The low 16 bits index the ObjectTable. Of two tags the greater
/// is the better evidence, so that an addition keeps the maximum.
using Tag = std::uint32_t;

constexpr Tag kStrongTag = 1U << 31;   ///< From an allocator or the stack pointer.
constexpr Tag kWeakTag = 1U << 30;     ///< From a constant that equals the start of a global.
constexpr Tag kInteriorTag = 1U << 29; ///< From a constant inside a global, or just before an array.
constexpr Tag kZeroTag = 1U << 28;     ///< From the constant 0, which is also the first MRAM variable.
constexpr Tag kHeapTag = 1U << 27;     ///< With kStrongTag: tells block from frame even when the object is forgotten.
/// The distance between two objects: added to one it leads to the other, so it overrides every tag.
constexpr Tag kDistanceTag = kStrongTag | kWeakTag;

/// Of the null that an allocator has returned.
constexpr Tag kNullTag = kStrongTag | 31;

/// Of a null that was loaded from a pointer variable. As 0 is a good address in MRAM, and an offset may be kept in a
/// pointer, it gives way to every tag but that of another zero.
constexpr Tag kLoadedNullTag = kZeroTag | 1U << 26 | 31;

constexpr bool isStrong(Tag tag) {
    return (tag & kDistanceTag) == kStrongTag;
}

/// Says where a doubtful value came from: two flags, and an index in Origins. Most values have 0.
using OriginId = std::uint32_t;

constexpr OriginId kOriginRead = 1U << 31;     ///< The first read is on record. Alone: a register that was never set.
constexpr OriginId kOriginComputed = 1U << 30; ///< It is more than a copy.
constexpr OriginId kOriginIndex = kOriginComputed - 1;

/// A register or WRAM word with its shadow state.
struct alignas(16) Value {
    std::uint32_t bits = 0;
    std::uint32_t undefined = 0;
    Tag tag = 0;
    OriginId origin = 0;
};

} // namespace dpucheck::engine
