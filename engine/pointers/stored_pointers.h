#pragma once

#include "engine/memory/value.h"
#include "engine/state/tasklet.h"

#include <map>

namespace dpucheck::engine {

struct MachineState;

/// The tags of the pointers that the program has put into MRAM.
class StoredPointers {
public:
    void load() { tags_.clear(); }
    void forget(const Span& mram) {
        if (!tags_.empty())
            tags_.erase(tags_.lower_bound(mram.begin), tags_.lower_bound(mram.end));
    }
    void store(MachineState& state, const Move& move);
    void fetch(MachineState& state, const Move& move) const;

private:
    std::map<Address, Tag> tags_;
};

} // namespace dpucheck::engine
