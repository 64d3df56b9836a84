#pragma once

#include "engine/polls/foresight.h"

#include <map>

namespace dpucheck::engine {

/// Finds the flags that are version counters: a writer changes one before it writes the data, and a reader compares it
/// before and after reading that. Two counters, one for the start of a write and one for its end, do as well.
class Versions {
public:
    /// The stores so far count as before every write.
    void forgetOrdering();
    void noteLook(const Tasklet& tasklet, const Span& flag, const Prospect& prospect);
    void noteStore(Stamp store, const Span& flag);

    /// Whether `validates` may yet turn out true.
    bool mayValidate(unsigned reader, Stamp write) const {
        return (comparers_ >> reader & 1) != 0 && isBefore(firstStores_[taskletOf(write.epoch)], write);
    }
    /// Whether the reader has a way to see that the write has disturbed it. Ask once the launch is over.
    bool validates(unsigned reader, Stamp write) const;
    /// Whether the tasklet compares what it reads of the flag with what it reads later.
    bool isComparedBy(const Tasklet& tasklet, const Span& flag) const;

private:
    /// Sets of tasklets have a bit for each.
    struct Counter {
        std::uint32_t lookers = 0, recheckers = 0, comparers = 0;
        std::uint32_t awaiters = 0; ///< They spin until it changes, as at a barrier of their own making.
        std::array<Epoch, kMaxTasklets> firstStores{};
        std::array<std::uint32_t, kMaxTasklets> stores{};
    };

    static bool isBefore(Epoch store, Stamp write) { return store != 0 && (store | kEpochBytes) < write.epoch; }

    std::map<std::pair<Space, std::int64_t>, Counter> counters_;
    std::uint32_t comparers_ = 0;
    std::array<Epoch, kMaxTasklets> firstStores_{};
};

} // namespace dpucheck::engine
