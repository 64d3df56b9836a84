#pragma once

#include "engine/memory/wram.h"
#include "engine/state/tasklet.h"

namespace dpucheck::engine {

struct Side {
    Stamp stamp;
    bool writes;
};

/// Two accesses that are not ordered.
struct Race {
    Side earlier, later;
    Span bytes;
    bool lostUpdate = false; ///< As RaceEvent has it.
};

/// Who has read and written WRAM, beyond what a Cell has room for.
class Races {
public:
    void forgetOrdering() { reads_.clear(); }

    /// Checks an access of at most one word, at `address` in `cell`, against the earlier ones, and records it.
    std::optional<Race> noteRead(Cell& cell, const Tasklet& tasklet, Pc pc, Address address, unsigned size);
    std::optional<Race> noteWrite(Cell& cell, const Tasklet& tasklet, Pc pc, Address address, unsigned size);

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
    base::ZeroedArray<Stamp, kWramBytes> byteWrites_; ///< Of the cells that are split.
};

} // namespace dpucheck::engine
