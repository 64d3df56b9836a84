#pragma once

#include "engine/state/tasklet.h"

#include <map>

namespace dpucheck::engine {

/// The ordering that volatile variables give: whoever loads a word follows all who stored to it.
class Flags {
public:
    void forgetOrdering() { clocks_.clear(); }
    void acquire(Tasklet& tasklet, Address address) { tasklet.clock.join(clocks_[address / 4]); }
    /// The tasklet must tick afterwards.
    void release(const Tasklet& tasklet, Address address) { clocks_[address / 4].join(tasklet.clock); }

private:
    std::map<Address, Clock> clocks_;
};

} // namespace dpucheck::engine
