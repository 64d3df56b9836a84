#pragma once

#include "engine/polls/foresight.h"

#include <map>
#include <unordered_map>

namespace dpucheck::engine {

/// What the reads at one site are to the tasklets that write the same bytes.
struct Look {
    /// A `Glance` tests a word that no loop comes back to. It polls, unless the run shows it to be part of a scan.
    enum class Kind : std::uint8_t { Data, Glance, Poll };

    Kind kind = Kind::Data;
    bool isVolatile = false;
    Prospect prospect;
    std::uint64_t place = 0; ///< The same for the copies that unrolling makes of one read.
};

/// Tells the reads that wait for another tasklet from those that take its data.
class Looks {
public:
    void load(std::size_t slots);

    /// Of the load or fetch that the tasklet is about to make. `isDeclared`: the bytes are volatile by their type.
    const Look& at(const MachineState& state, const Tasklet& tasklet, Pc pc, bool isDeclared);
    /// Null if no read there has been asked about.
    const Look* find(Site site) const;
    /// Whether the latest site with this pc is `site`, and takes data.
    bool isKnownData(Site site) const { return data_[pcOf(site)] == site; }

    void noteGlance(const Tasklet& tasklet, const Look& look, const Span& bytes);
    void noteBarrier(const Tasklet& tasklet) { ++barriers_[tasklet.id]; }
    /// At the end of a launch: the bytes of the glances that were no scan. One that is passes over several places, all
    /// in one direction between two barriers.
    std::vector<Span> takePolled();

private:
    struct Glances {
        std::map<std::int64_t, Span> seen; ///< By address.
        std::int64_t last = 0;
        std::uint64_t lastAt = 0; ///< By the tasklet's count of instructions.
        std::uint32_t barriers = 0;
        int direction = 0;
        bool movesOn = false, turnsBack = false;
    };

    std::unordered_map<Site, Look> looks_;
    std::vector<Site> data_;
    std::map<std::pair<std::uint64_t, int>, Glances> glances_; ///< By place and tasklet.
    std::array<std::uint32_t, kMaxTasklets> barriers_{};
};

} // namespace dpucheck::engine
