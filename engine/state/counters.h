#pragma once

#include "base/sparse_array.h"
#include "engine/state/tasklet.h"

namespace dpucheck::engine {

/// How much the loaded program has done.
class Counters {
public:
    void load(std::span<const Tasklet> threads, std::size_t slots);
    void startLaunch(std::span<const Tasklet> threads);

    /// By Op::slot; the replay loop counts in place.
    std::uint64_t* executed() { return executed_.data(); }
    std::uint64_t executedAt(Pc pc) const { return pc < code_.size() ? executed_[pc] : 0; }
    void countDma(const Tasklet& tasklet, Pc userPc, std::uint32_t bytes);
    /// `stackUsed` includes the new frame.
    void countCall(Pc entry, std::int64_t stackUsed);
    void noteStackUse(const Tasklet& tasklet, std::int64_t used) {
        std::uint32_t& peak = launch_[tasklet.id].stackPeak;
        peak = std::max<std::int64_t>(peak, used);
    }

    std::uint32_t launches() const { return total_.launches; }
    Usage::OfTasklet inLaunch(const Tasklet& tasklet) const;
    /// Without the locks and the heap.
    Usage total(std::span<const Tasklet> threads) const;

private:
    void addLaunch(Usage& usage, std::span<const Tasklet> threads) const;
    void clearLaunch(std::span<const Tasklet> threads);

    std::vector<std::uint64_t> executed_;
    base::SparseArray<Usage::AtPc> code_;               ///< Without those.
    Usage total_;                                       ///< Without the code. Its tasklets lack the current launch.
    std::array<Usage::OfTasklet, kMaxTasklets> launch_; ///< `instructions` is the count at its start.
};

} // namespace dpucheck::engine
