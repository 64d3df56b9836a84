#pragma once

// The shadow of MRAM. DMAs treat long runs of words alike, so a word holds only the number of a shared,
// reference-counted state, and a page whose words all agree holds one number. Untouched MRAM costs nothing.

#include "base/shared_pages.h"
#include "base/zeroed_array.h"
#include "engine/memory/value.h"
#include "engine/ordering/clock.h"

#include <unordered_map>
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

    /// Calls `visit(begin, end, state)` for each run of words in the same state.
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
    std::size_t footprint() const {
        return pages_.footprint() + storage_.footprint() + states_.size() * (2 * sizeof(Shared) + kBytesOfEntry);
    }

private:
    static constexpr unsigned kPageBytes = 4096, kPageWords = kPageBytes / 8;
    using Words = std::array<std::uint32_t, kPageWords>;

    struct Page {
        std::uint32_t words; ///< 1 + the index in `storage_`, or 0 if all are `uniform`.
        std::uint32_t uniform;
    };
    struct Shared {
        MramState state;
        std::uint32_t words = 0;
    };
    struct Hash {
        std::size_t operator()(const MramState& state) const;
    };

    /// The state at `begin`, and how far it lasts within its page.
    std::pair<std::uint32_t, Address> runAt(Address begin, Address end) const;
    void replace(Address begin, Address end, std::uint32_t old, const MramState& state);
    std::uint32_t intern(const MramState& state);

    base::ZeroedArray<Page, kMramBytes / kPageBytes> pages_;
    base::SharedPages<Words> storage_;
    std::vector<Shared> states_; ///< The first is "untouched", and is never counted.
    std::vector<std::uint32_t> unused_;
    std::unordered_map<MramState, std::uint32_t, Hash> ids_;
};

} // namespace dpucheck::engine
