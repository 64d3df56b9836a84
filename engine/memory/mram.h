#pragma once

// The shadow of MRAM. DMAs treat long runs of words alike, so a page lists only its runs, each with the number of a
// shared, reference-counted state, and a region whose words all agree holds one number. Untouched MRAM costs nothing.

#include "base/shared_pages.h"
#include "engine/memory/value.h"
#include "engine/ordering/clock.h"

#include <vector>

namespace dpucheck::engine {

/// Of one 8-byte word.
struct MramState {
    std::uint64_t undefined = ~0ULL;
    OriginId origin = 0; ///< 0 if nobody wrote it.
    bool hostWritten = false;
    Stamp write;
    /// The latest reads that are not ordered with each other.
    std::array<Stamp, 3> reads;
    /// The bytes that each of those relied on, and that the write changed, a bit each.
    std::array<std::uint8_t, 3> readBytes{};
    std::uint8_t changed = 0xff;
    std::uint32_t crowdedOut = 0; ///< The tasklets for whose reads there was no room, a bit each. Fetches has those.

    bool operator==(const MramState&) const = default;
};

/// Addresses are multiples of 8, inside MRAM.
class Mram {
public:
    Mram();

    /// Calls `visit(begin, end, state)` for each run of words in the same state. A run ends with its page, unless it is
    /// a whole region.
    template <typename Visit>
    void forEachRun(Address begin, Address end, Visit visit) const {
        for (Address next = 0; begin < end; begin = next) {
            const auto [id, runEnd] = runAt(begin, end);
            next = runEnd;
            visit(begin, next, states_[id].state);
        }
    }

    /// Replaces the state of each run by `change(begin, end, state)`.
    template <typename Change>
    void update(Address begin, Address end, Change change) {
        for (Address next = 0; begin < end; begin = next) {
            const auto [id, runEnd] = runAt(begin, end);
            next = runEnd;
            replace(begin, next, id, change(begin, next, MramState(states_[id].state)));
        }
    }

    /// Drops who accessed each word, and where its undefined bits came from.
    void forgetHistory();
    std::size_t footprint() const;

private:
    static constexpr unsigned kPageBytes = 4096, kRegionPages = 16, kRegionBytes = kRegionPages * kPageBytes;
    static constexpr unsigned kIdBits = 23, kIdMask = (1U << kIdBits) - 1;

    /// The first word within the page, above the bits of the state's number. Neighbours differ in their states.
    using Run = std::uint32_t;
    /// A page that has no runs is in the state of its region.
    using Region = std::array<std::vector<Run>, kRegionPages>;

    struct Shared {
        MramState state;
        std::uint32_t words = 0;
        std::uint32_t next = 0; ///< In its bucket, or among the unused; 0 at the end.
    };

    /// The state at `begin`, and how far its run goes.
    std::pair<std::uint32_t, Address> runAt(Address begin, Address end) const;
    /// Of words within one run.
    void replace(Address begin, Address end, std::uint32_t old, const MramState& state);
    void replaceInPage(Address begin, Address end, std::uint32_t id);
    std::uint32_t& bucketOf(const MramState& state);
    std::uint32_t intern(const MramState& state);
    void release(std::uint32_t id);
    void rehash(std::size_t buckets);

    std::vector<std::uint32_t> ofRegion_; ///< As far as MRAM was touched.
    base::SharedPages<Region> regions_;   ///< Those that are not all in one state.
    std::size_t dividedRegions_ = 0, runs_ = 0;
    std::vector<Shared> states_; ///< The first is "untouched", and is never counted.
    std::vector<std::uint32_t> buckets_;
    std::uint32_t unused_ = 0;
};

} // namespace dpucheck::engine
