#pragma once

#include "engine/basics.h"

#include <vector>

namespace dpucheck::engine {

/// From where to where in MRAM each DMA of the source has gone in this launch, over all tasklets.
class Walks {
public:
    struct Walk {
        Site site;
        bool writes;
        Span hull; ///< Of a read: the bytes that were relied on.
        std::int64_t bytes = 0;
        std::int64_t longest = 0; ///< Of one DMA.
    };

    void clear() { walks_.clear(); }
    void note(Site site, bool writes, const Span& span) {
        constexpr std::size_t kMostWalks = 64;
        auto walk = std::ranges::find(walks_, site, &Walk::site);
        if (walk == walks_.end() && walks_.size() == kMostWalks)
            return;
        if (walk == walks_.end())
            walk = walks_.insert(walk, {site, writes, span});
        walk->hull = {Space::Mram, std::min(walk->hull.begin, span.begin), std::max(walk->hull.end, span.end)};
        walk->bytes += span.end - span.begin;
        walk->longest = std::max(walk->longest, span.end - span.begin);
    }
    const std::vector<Walk>& all() const { return walks_; }

private:
    std::vector<Walk> walks_;
};

} // namespace dpucheck::engine
