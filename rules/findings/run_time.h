#pragma once

#include "engine/cost_events.h"
#include "rules/findings/finding.h"

#include <map>

namespace dpucheck::rules {

constexpr std::array<std::string_view, 4> kBoundNames = {"pipeline", "tasklets", "dma", "locks"};

constexpr double secondsOf(std::uint64_t cycles, std::uint32_t megahertz) {
    return megahertz == 0 ? 0 : static_cast<double>(cycles) / (megahertz * 1e6);
}
/// "1.25 ms", with three digits.
std::string durationInWords(double seconds);

/// An estimate of what a run would take on hardware.
struct RunTime {
    static constexpr std::size_t kMostLaunches = 1000;

    struct Launch {
        std::uint64_t cycles = 0; ///< Of its slowest DPU.
        double seconds = 0;       ///< With the cost of the call.
        std::uint32_t dpus = 0;
        std::string slowestDpu;
        std::uint64_t meanCycles = 0;
        engine::Bound bound = engine::Bound::Pipeline;
        Location location;
    };
    /// The first three are shares of the launches' cycles, and add up to them over all lines.
    struct Cycles {
        std::uint64_t running = 0, dma = 0, spinning = 0;
        std::uint64_t sleeping = 0; ///< Of the average tasklet, meanwhile.

        std::uint64_t total() const { return running + dma + spinning; }
        void add(const Cycles& other);
    };
    /// A line has no name, and code without a line has no file.
    struct Place {
        std::string file;
        std::uint32_t line = 0;
        std::string name;

        auto operator<=>(const Place&) const = default;
    };
    struct Copies {
        std::uint64_t calls = 0, bytes = 0;
        double seconds = 0;
    };
    /// What one tasklet or the DMA engine did, from cycle to cycle. The rest of the stretch it was idle.
    struct Stretch {
        std::uint64_t begin = 0, end = 0;
        Cycles spent;
    };
    struct Track {
        std::string name;
        std::vector<Stretch> stretches;
    };

    std::uint32_t megahertz = 0;
    std::uint64_t launchCount = 0, cycles = 0;
    double seconds = 0, transferSeconds = 0;
    std::vector<Launch> launches; ///< The first ones.
    std::map<std::string, std::uint64_t> dpus;
    std::map<Place, Cycles> lines, functions;
    std::map<Place, Copies> transfers;
    /// Of one DPU, over its launches back to back. A stored report does not keep them.
    std::string timelineDpu;
    std::vector<Track> timeline;

    bool empty() const { return launchCount == 0; }
    void absorb(const RunTime& other);
    void rename(const std::function<std::string(const std::string&)>& nameOf);
};

} // namespace dpucheck::rules
