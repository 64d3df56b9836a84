#pragma once

#include "engine/memory/wram.h"
#include "engine/state/tasklet.h"
#include <bit>
#include <vector>

namespace dpucheck::engine {

struct Side {
    Stamp stamp;
    bool writes;
};

/// Two accesses that are not ordered.
struct Race {
    Side earlier, later;
    Span bytes;
    bool lostUpdate = false; ///< As RaceEvent has these two.
    bool sameValue = false;
};

/// Who has read and written WRAM, beyond what a Cell has room for.
class Races {
public:
    void forgetOrdering() {
        reads_.clear();
        displaced_.clear();
    }
    std::size_t footprint() const { return reads_.footprint() + displaced_.footprint() + byteWrites_.footprint(); }
    /// The bytes are handed out anew.
    void forget(const Span& span);

    /// Checks an access of at most one word, at `address` in `cell`, against the earlier ones, and records it.
    std::optional<Race> noteRead(Cell& cell, const Tasklet& tasklet, Pc pc, Address address, unsigned size);
    std::vector<Race> noteWrite(Cell& cell, const Tasklet& tasklet, Pc pc, Address address, unsigned size);
    /// Any access to the word that is not ordered before the tasklet's present.
    std::optional<Side> unorderedAccess(const Cell& cell, const Tasklet& tasklet, Address word) const;
    /// Records a read of `bytes` of a word in `last`, and keeps what that said of the word's other bytes.
    void recordRead(Stamp& last, Address address, const Cell& cell, const Tasklet& tasklet, Epoch bytes, Site site) {
        if ((last.epoch ^ tasklet.epoch) > kEpochBytes) [[unlikely]] {
            if (const unsigned others = last.epoch & kEpochBytes & ~bytes;
                others != 0 && (cell.readers() & tasklet.bit) != 0)
                displaced_[(address & ~3U) + std::countr_zero(others)] = last;
            last.epoch = tasklet.epoch;
        }
        last = {last.epoch | bytes, site};
    }

    /// Each tasklet's last read of each word. Quick paths record the reads that cannot race in place.
    Stamp* reads() { return reads_.data(); }
    static constexpr std::uint32_t firstReadOf(unsigned tasklet) { return tasklet * kReadsStride; }

private:
    /// Not a power of two, or the tasklets' stamps for one word would compete for one cache set.
    static constexpr unsigned kReadsStride = kWramWords + 24;

    /// An earlier write to some of the bytes that is not ordered before the tasklet's present.
    const Stamp* racingWrite(const Cell& cell, const Tasklet& tasklet, Address address, unsigned size) const;
    void recordWrite(Cell& cell, Stamp stamp, Address address, unsigned size);

    base::ZeroedArray<Stamp, kReadsStride * kMaxTasklets> reads_;
    /// Four for each word: reads that a later one of other bytes has pushed out of `reads_`.
    base::ZeroedArray<Stamp, kWramBytes> displaced_;
    base::ZeroedArray<Stamp, kWramBytes> byteWrites_; ///< Of the cells that are split.
};

} // namespace dpucheck::engine
