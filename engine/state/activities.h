#pragma once

#include "base/error.h"
#include "dpu/records.h"

#include <algorithm>
#include <vector>

namespace dpucheck::engine {

/// What the host library is in the middle of.
class Activities {
public:
    void begin(Activity activity) {
        constexpr std::size_t kDeepest = 64;
        if (open_.size() == kDeepest)
            throw base::Error("events that never end; the trace is damaged");
        open_.push_back(activity);
    }
    void end() {
        if (open_.empty())
            throw base::Error("the end of an event that never began; the trace is damaged");
        open_.pop_back();
    }

    bool any() const { return !open_.empty(); }
    bool includes(Activity activity) const { return std::ranges::find(open_, activity) != open_.end(); }
    /// Whether the instructions that run now are those of a helper program.
    bool runHelper() const {
        return std::ranges::any_of(open_, [](Activity activity) { return activity != Activity::DebugAction; });
    }

private:
    std::vector<Activity> open_;
};

} // namespace dpucheck::engine
