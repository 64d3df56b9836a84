#pragma once

#include "engine/host/walks.h"
#include "engine/memory/mram.h"
#include "engine/ordering/races.h"

#include <deque>

namespace dpucheck::engine {

/// Races on MRAM reads. Programs fetch whole blocks, of which the tail may be another tasklet's to write. So a
/// fetch counts as a read only of the words that were loaded from it, and is judged when that is known: once its
/// buffer is reused or gone. Words that were loaded and then overwritten do not count unless they are written
/// back, since shifting a block within its buffer is no reliance on it.
class Fetches {
public:
    /// A read of [begin, end) that MramState had no room for.
    struct OldRead {
        Address begin = 0, end = 0;
        Stamp stamp;
        std::uint8_t bytes = 0;
    };

    void clear();
    /// Whether the DMA puts a buffer back where it was fetched from.
    bool isWriteBack(const Tasklet& tasklet, const Move& move) const;
    /// The bytes of the 8 at `address` that were stored since they were fetched.
    static std::uint8_t changedAt(const Wram& wram, Address address);

    /// Call before the buffer's cells are overwritten. Returns the races of the fetches that this one closes.
    std::vector<Race> begin(const Wram& wram, Mram& mram, const Tasklets& tasklets, const Tasklet& tasklet, Pc pc,
                            const Move& move);
    /// The fetch that has just begun covers MRAM whose last write it is not ordered with.
    void noteEarlierWrite(const Tasklet& tasklet, Address begin, Address end, const MramState& state);
    /// Notes a write to MRAM on the open fetches that it is not ordered with.
    void noteWrite(const Tasklet& writer, Stamp stamp, const Span& mram, std::uint8_t changed);
    /// Closes the tasklet's fetches into `buffer`, and adds their races to `races`.
    void settle(const Wram& wram, Mram& mram, const Tasklet& tasklet, const Span& buffer, std::vector<Race>& races);
    /// One of the reads that were crowded out of `state`, which races with a write of the `changed` bytes of `words`.
    std::optional<OldRead> crowdedOutRead(const Tasklet& writer, const MramState& state, const Span& words,
                                          std::uint8_t changed) const;
    bool anyOpen(const Tasklet& tasklet) const { return !open_[tasklet.id].empty(); }
    /// It has the reads that have been settled. The writes are for the caller to add.
    Walks& walks() { return walks_; }
    const Walks& walks() const { return walks_; }

private:
    struct Fetch {
        struct Conflict {
            Address begin, end; ///< In MRAM.
            Stamp write;
            std::uint8_t changed;
        };

        Address wram, mram;
        std::uint32_t size;
        Stamp stamp;
        std::vector<Conflict> conflicts;
    };

    void close(const Wram& wram, Mram& mram, const Tasklet& tasklet, const Fetch& fetch, std::vector<Race>& races);
    MramState withRead(MramState state, const Tasklet& reader, const OldRead& read);

    Walks walks_;
    std::vector<std::deque<OldRead>> crowdedOut_; ///< Each tasklet's latest. Empty until there is one.
    std::array<std::vector<Fetch>, kMaxTasklets> open_;
    std::array<Span, kMaxTasklets> reach_; ///< All of a tasklet's open fetches are from within it.
};

} // namespace dpucheck::engine
