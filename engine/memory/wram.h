#pragma once

#include "base/zeroed_array.h"
#include "engine/memory/value.h"
#include "engine/ordering/clock.h"

namespace dpucheck::engine {

constexpr unsigned kWramWords = kWramBytes / 4;

/// All that is known of one 4-byte word, in half a cache line. All zero is a defined 0 that nobody has accessed.
struct alignas(32) Cell {
    static constexpr std::uint32_t kReaders = (1U << kMaxTasklets) - 1; ///< Who read it since the last write.
    static constexpr std::uint32_t kFetched = 1U << 24;                 ///< It holds what a DMA brought from MRAM.
    static constexpr std::uint32_t kLoaded = kFetched << 1;             ///< It was loaded while it did.
    static constexpr std::uint32_t kUnknown = 1U << 26;                 ///< The trace has not shown its value.
    static constexpr std::uint32_t kSplit = 1U << 27;   ///< Its bytes have writers of their own, in `byteWrites`.
    static constexpr std::uint32_t kWatched = 1U << 28; ///< An access to it means more: see watches.h.

    Value value;
    Stamp write;
    std::uint32_t state = 0;
};

struct Wram {
    /// Not a power of two, or the tasklets' stamps for one word would compete for one cache set.
    static constexpr unsigned kReadsStride = kWramWords + 24;

    base::ZeroedArray<Cell, kWramWords> cells;
    base::ZeroedArray<Stamp, kReadsStride * kMaxTasklets> reads; ///< Each tasklet's last read of each word.
    base::ZeroedArray<Stamp, kWramBytes> byteWrites;

    Cell& at(Address address) const { return cells[address / 4]; }
    Stamp* readsOf(unsigned tasklet) const { return &reads[tasklet * kReadsStride]; }

    /// Calls `visit(cell, mask)` for each word of [begin, end), with the bits of the word that lie in the range.
    template <typename Visit>
    void forEachWord(Address begin, Address end, Visit visit) const {
        for (Address word = begin & ~3U; word < end && begin < end; word += 4) {
            const std::uint32_t from = word < begin ? ~0U << 8 * (begin - word) : ~0U;
            const std::uint32_t upTo = end - word < 4 ? ~(~0U << 8 * (end - word)) : ~0U;
            visit(at(word), from & upTo);
        }
    }
};

} // namespace dpucheck::engine
