#pragma once

#include "engine/state/tasklet.h"

#include <map>

namespace dpucheck::engine {

/// The ordering that flags give: whoever reads such a word follows all who wrote it. A word is named by its first
/// byte, and has 4 bytes in WRAM and 8 in MRAM.
class Flags {
public:
    void forgetOrdering() { words_.clear(); }
    /// The bytes are handed out anew.
    void forget(const Span& span) {
        words_.erase(words_.lower_bound(keyOf(span)), words_.lower_bound(keyOf({span.space, span.end})));
    }

    /// Some tasklet waits for these bytes to change, so a race on them is meant.
    void notePolled(const Span& bytes) { words_[keyOf(bytes)].polled |= maskOf(bytes); }
    bool isPolled(const Span& bytes) const { return has(bytes, &Word::polled); }
    /// From now on they order tasklets, though their type does not say so.
    void adopt(const Span& bytes) { words_[keyOf(bytes)].adopted |= maskOf(bytes); }
    bool isAdopted(const Span& bytes) const { return has(bytes, &Word::adopted); }
    /// Whether any word of MRAM in the range is.
    bool anyAdoptedIn(const Span& mram) const {
        const auto first = words_.lower_bound(keyOf(mram));
        return first != words_.end() && first->first.second < mram.end;
    }
    /// A program with this many has a table of data in MRAM that only looks like flags.
    bool isFull() const { return words_.size() >= kWramBytes; }

    void acquire(Tasklet& tasklet, const Span& bytes) { tasklet.clock.join(words_[keyOf(bytes)].clock); }
    /// The tasklet must tick afterwards.
    void release(const Tasklet& tasklet, const Span& bytes) { words_[keyOf(bytes)].clock.join(tasklet.clock); }

private:
    struct Word {
        Clock clock;
        unsigned polled = 0, adopted = 0; ///< Bytes.
    };
    using Key = std::pair<Space, std::int64_t>;

    static Key keyOf(const Span& bytes) { return {bytes.space, bytes.begin & ~3}; }
    static unsigned maskOf(const Span& bytes) { return ((1U << (bytes.end - bytes.begin)) - 1) << bytes.begin % 4; }
    bool has(const Span& bytes, unsigned Word::*mask) const {
        const auto found = words_.find(keyOf(bytes));
        return found != words_.end() && (found->second.*mask & maskOf(bytes)) != 0;
    }

    std::map<Key, Word> words_;
};

} // namespace dpucheck::engine
