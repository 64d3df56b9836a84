#pragma once

#include "engine/heap/heap.h"

namespace dpucheck::engine {

/// The blocks of the allocators that a project names. They may be in either memory.
class OwnHeaps {
public:
    void load() { blocks_.clear(); }

    /// The blocks that it displaces were given back in some way that the project has not named.
    void add(ObjectTable& objects, unsigned allocator, const Span& span, Tag tag, Site site) {
        Heap::Blocks& blocks = blocks_[allocator];
        auto block = blocks.upper_bound(span.begin);
        if (block != blocks.begin() && std::prev(block)->second.end > span.begin)
            --block;
        for (; block != blocks.end() && block->first < span.end; block = blocks.erase(block))
            objects.kill(block->second.tag, site);
        blocks[span.begin] = {static_cast<Address>(span.end), tag};
    }
    void reset(ObjectTable& objects, unsigned allocator, Site site) {
        for (const auto& [address, extent] : std::exchange(blocks_[allocator], {}))
            objects.kill(extent.tag, site);
    }

private:
    std::map<unsigned, Heap::Blocks> blocks_;
};

} // namespace dpucheck::engine
