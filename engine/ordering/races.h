#pragma once

#include "base/shared_pages.h"
#include "engine/ordering/last_reads.h"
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
    /// All that went before is ordered before all that follows.
    void forgetReads() {
        reads_ = LastReads();
        displaced_ = {};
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
    [[gnu::always_inline]] void recordRead(Stamp& last, Address address, const Cell& cell, const Tasklet& tasklet,
                                           Epoch bytes, Site site) {
        if ((last.epoch ^ tasklet.epoch) > kEpochBytes) [[unlikely]] {
            if (const unsigned others = last.epoch & kEpochBytes & ~bytes;
                others != 0 && (cell.readers() & tasklet.bit) != 0)
                displace(last, (address & ~3U) + std::countr_zero(others));
            last.epoch = tasklet.epoch;
        }
        last = {last.epoch | bytes, site};
    }

    /// Quick paths record the reads that cannot race in place.
    LastReads& reads() { return reads_; }

private:
    static constexpr unsigned kPageBytes = 256;
    using StampsByByte = base::SharedPages<std::array<Stamp, kPageBytes>>;

    /// The four stamps of the word at `address`.
    static std::span<const Stamp, 4> stampsAt(const StampsByByte& stamps, Address address);
    [[gnu::noinline]] void displace(Stamp read, Address byte);
    /// An earlier write to some of the bytes that is not ordered before the tasklet's present.
    const Stamp* racingWrite(const Cell& cell, const Tasklet& tasklet, Address address, unsigned size) const;
    void recordWrite(Cell& cell, Stamp stamp, Address address, unsigned size);

    LastReads reads_;
    /// Four for each word: reads that a later one of other bytes has pushed out of `reads_`.
    StampsByByte displaced_;
    StampsByByte byteWrites_; ///< Of the cells that are split.
};

} // namespace dpucheck::engine
