#pragma once

// Happens-before, in the manner of FastTrack: tasklets and locks have vector clocks, accesses a single epoch.

#include "engine/basics.h"

#include <algorithm>
#include <array>

namespace dpucheck::engine {

/// A tasklet's time in bits 9-30, its number in bits 4-8, and in bits 0-3 the bytes of a word that were accessed.
using Epoch = std::int32_t;

constexpr Epoch kEpochBytes = 15;
constexpr Epoch kEpochTick = 1 << 9;
constexpr Epoch kLastEpoch = 0x7f000000; ///< Up to here, epochs are in the same order when read as floats.

constexpr unsigned taskletOf(Epoch epoch) {
    return epoch >> 4 & 31;
}

/// Who accessed something, when and where. All zero is "nobody", which is ordered before everything.
struct Stamp {
    Epoch epoch = 0;
    Site site = 0;

    bool operator==(const Stamp&) const = default;
};

struct Clock {
    alignas(16) std::array<Epoch, kMaxTasklets> latest{};

    [[gnu::always_inline]] bool follows(Epoch epoch) const { return epoch <= latest[taskletOf(epoch)]; }
    void join(const Clock& other) {
        // SSE2 has a maximum of floats, but none of 32-bit integers.
        using Four = float __attribute__((vector_size(16), may_alias));
        Four* const own = reinterpret_cast<Four*>(latest.data());
        const Four* const others = reinterpret_cast<const Four*>(other.latest.data());
#pragma GCC unroll 6
        for (unsigned i = 0; i < kMaxTasklets / 4; ++i)
            own[i] = own[i] > others[i] ? own[i] : others[i];
    }
};

} // namespace dpucheck::engine
