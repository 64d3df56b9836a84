#pragma once

#include "engine/state/tasklet.h"

#include <unordered_map>
#include <vector>

namespace dpucheck::engine {

struct MachineState;

/// Proves that a launch never ends. Now and then it watches a short stretch of the run, for one of two things: that
/// each running tasklet comes back to an earlier state of its own while shared memory stays as it is, or that the whole
/// machine does. States are compared by 64-bit hashes, at backward jumps, in the manner of Brent.
class LoopProbe {
public:
    /// `launch` counts from 1.
    void startLaunch(std::uint32_t launch);
    /// The host has written, so what has been seen proves nothing.
    void giveUp() { isProbing_ = false; }
    /// Gives up, and frees its memory.
    void rest();

    bool isProbing() const { return isProbing_; }
    /// How many steps may be replayed before the next call of `advance`.
    std::uint64_t stepsToGo() const { return due_ - steps_; }
    void advance(std::uint64_t steps);
    /// Call while it is probing, before the instruction takes effect. Returns whether the proof is complete.
    bool observe(MachineState& state, const Tasklet& tasklet, const Op& op, bool jumps) {
        ++observed_;
        ran_ |= tasklet.bit;
        const bool isOnward = op.successors[jumps ? 1 : 0] > op.slot;
        return !(isOnward && op.onlyComputes()) && weigh(state, tasklet, op, jumps);
    }
    /// Of a proof: the jump that closes the tasklet's outermost loop; kNoSite if it only waits.
    Site loopOf(const Tasklet& tasklet) const { return cycles_[isWhole_ ? 1 : 0][tasklet.id].site; }

private:
    static constexpr unsigned kPageBytes = 128;

    /// Saves a state after 1, 2, 4 and so on comparisons.
    struct Saved {
        std::uint64_t hash = 0, samples = 0;

        bool isDue() { return std::has_single_bit(++samples); }
    };
    struct Cycle {
        Site site = kNoSite;
        std::pair<std::size_t, int> rank; ///< Less is farther out.
    };
    struct Own {
        Saved saved;
        std::uint64_t stack = 0;   ///< The hash of what it has written there.
        std::uint64_t savedAt = 0; ///< As `observed_` counts.
        bool recurs = false;
    };

    bool weigh(MachineState& state, const Tasklet& tasklet, const Op& op, bool jumps);
    void noteStore(const Tasklet& tasklet, const Instruction& store);
    void noteEffects(MachineState& state, const Tasklet& tasklet, Pc pc, bool jumps);
    void noteDma(const Tasklet& tasklet, const Move& move);
    void write(const Tasklet& tasklet, std::uint64_t place, std::uint64_t& token, std::uint64_t next);
    bool eachRecurs(const MachineState& state, const Tasklet& tasklet, std::uint64_t hash);
    bool wholeRecurs(const MachineState& state, const Tasklet& tasklet, std::uint64_t hash);

    std::uint64_t steps_ = 0, due_ = ~0ULL, nextProbe_ = 0, firstLength_ = 0;
    bool isProbing_ = false, isWhole_ = false;

    std::int64_t budget_ = 0;
    /// When each last happened, as `observed_` counts.
    std::uint64_t observed_ = 0, changedAt_ = 0, releasedAt_ = 0;
    /// What stands for the contents of each word, since a trace has no DMA's data. 0 is "as before the probe". In WRAM
    /// each byte has 16 bits.
    std::vector<std::uint64_t> wram_;
    std::unordered_map<Address, std::array<std::uint64_t, kPageBytes / 8>> mram_; ///< By page.
    std::uint64_t memory_ = 0;
    std::array<Own, kMaxTasklets> own_;
    Saved whole_;
    std::uint64_t wholeHint_ = 0; ///< The part of it that is cheap to compare.
    std::uint32_t ran_ = 0;       ///< The tasklets that have run since it was saved.
    bool wasContended_ = false;
    std::array<std::array<Cycle, kMaxTasklets>, 2> cycles_; ///< For each kind of proof.
};

} // namespace dpucheck::engine
