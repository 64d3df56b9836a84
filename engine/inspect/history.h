#pragma once

#include "engine/observer.h"

#include <deque>

namespace dpucheck::engine {

struct Tasklet;

/// The last source lines that each tasklet ran, with what they loaded and stored.
class History {
public:
    explicit History(unsigned lines) : length_(lines) {}
    void startLaunch() { lines_ = {}; }

    /// Call before the instruction takes effect.
    void observe(const MachineState& state, const Tasklet& tasklet, Pc pc, std::uint64_t result);
    std::vector<HistoryLine> of(int tasklet) const;

private:
    struct Line : HistoryLine {
        SourcePoint at;
    };

    unsigned length_;
    std::array<std::deque<Line>, kMaxTasklets> lines_;
};

} // namespace dpucheck::engine
