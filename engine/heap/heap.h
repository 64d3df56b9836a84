#pragma once

#include "engine/state/tasklet.h"

#include <map>

namespace dpucheck::engine {

/// The blocks of the three allocators. Their objects are in the ObjectTable, and die at the `site` that is given.
class Heap {
public:
    struct Extent {
        Address end;
        Tag tag;
    };
    /// By address. A dead block stays until its bytes are handed out again.
    using Blocks = std::map<Address, Extent>;

    void load(Address start, Address top);
    void startLaunch() { launchPeak_ = top_; }
    void forgetOrdering() {
        freedAt_.clear();
        resets_ = allocations_ = {};
    }

    /// Each returns one of the other kind that is not ordered before it.
    std::optional<Stamp> noteReset(const Tasklet& tasklet, Stamp reset);
    std::optional<Stamp> noteAllocation(const Tasklet& tasklet, Site site);

    /// Lowering the top frees every block above it.
    void moveTop(ObjectTable& objects, Address top, Site site);
    /// Drops the blocks that a new one displaces, and orders their frees before the tasklet's present.
    void makeRoom(ObjectTable& objects, Tasklet& tasklet, Allocator allocator, const Span& span, Site site);
    void add(Allocator allocator, const Span& span, Tag tag);
    /// A buddy block grows or shrinks in place.
    void resize(ObjectTable& objects, Tasklet& tasklet, Tag tag, const Span& span, Site site);
    /// Frees a buddy or fixed-size block. The tasklet must tick afterwards.
    void retire(ObjectTable& objects, const Tasklet& tasklet, Address address, Site site);
    void resetBuddy(ObjectTable& objects, Site site);
    void addPool(Address pool, std::uint32_t blockSize) { pools_[pool] = blockSize; }

    /// `__sys_heap_pointer`.
    Address top() const { return top_; }
    /// The most bytes in use since the load, and in this launch.
    std::uint32_t peak() const { return peak_ - start_; }
    std::uint32_t launchPeak() const { return launchPeak_ - start_; }
    /// Of `mem_alloc`.
    const Blocks& blocks() const { return blocks_; }
    /// Buddy and fixed-size blocks, which lie inside those.
    const Blocks& pieces() const { return pieces_; }
    /// 0 if none holds the address.
    Tag blockAt(Address address) const;
    Tag pieceAt(Address address) const;
    Object objectAt(const ObjectTable& objects, Address address) const;
    /// 0 for what is no pool.
    std::uint32_t blockSizeOf(Address pool) const;

private:
    void displace(ObjectTable& objects, Tasklet& tasklet, Blocks& blocks, const Span& span, Site site);

    Address start_ = 0, top_ = 0, peak_ = 0, launchPeak_ = 0;
    Blocks blocks_, pieces_;
    std::map<Address, std::uint32_t> pools_;
    std::array<Stamp, kMaxTasklets> resets_, allocations_; ///< Each tasklet's latest.
    std::map<Address, Clock> freedAt_;                     ///< A free is ordered before the block's reuse.
};

} // namespace dpucheck::engine
