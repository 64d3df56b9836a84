#include "rules/findings/run_time.h"

#include <cstdio>
#include <utility>

namespace dpucheck::rules {
namespace {

void addCopies(RunTime::Copies& sum, const RunTime::Copies& more) {
    sum.calls += more.calls;
    sum.bytes += more.bytes;
    sum.seconds += more.seconds;
}

} // namespace

std::string durationInWords(double seconds) {
    const auto [scale, unit] = seconds >= 0.9995      ? std::pair(1.0, "s")
                               : seconds >= 0.0009995 ? std::pair(1e3, "ms")
                                                      : std::pair(1e6, "µs");
    const double number = seconds * scale;
    std::array<char, 48> text{};
    std::snprintf(text.data(), text.size(), "%.*f %s", number >= 99.95 ? 0 : number >= 9.995 ? 1 : 2, number, unit);
    return text.data();
}

void RunTime::Cycles::add(const Cycles& other) {
    running += other.running;
    dma += other.dma;
    spinning += other.spinning;
    sleeping += other.sleeping;
}

void RunTime::absorb(const RunTime& other) {
    megahertz = std::max(megahertz, other.megahertz);
    launchCount += other.launchCount;
    cycles += other.cycles;
    seconds += other.seconds;
    transferSeconds += other.transferSeconds;
    const std::size_t room = kMostLaunches - std::min(launches.size(), kMostLaunches);
    std::copy_n(other.launches.begin(), std::min(other.launches.size(), room), std::back_inserter(launches));
    for (const auto& [dpu, own] : other.dpus)
        dpus[dpu] += own;
    for (const auto& [place, own] : other.lines)
        lines[place].add(own);
    for (const auto& [place, own] : other.functions)
        functions[place].add(own);
    for (const auto& [place, own] : other.transfers)
        addCopies(transfers[place], own);
    if (timeline.empty()) {
        timelineDpu = other.timelineDpu;
        timeline = other.timeline;
    }
}

void RunTime::rename(const std::function<std::string(const std::string&)>& nameOf) {
    const auto renamed = [&](Place place) {
        place.file = place.file.empty() ? "" : nameOf(place.file);
        return place;
    };
    for (Launch& launch : launches)
        launch.location.file = renamed({launch.location.file}).file;
    for (std::map<Place, Cycles>* table : {&lines, &functions})
        for (const auto& [place, own] : std::exchange(*table, {}))
            (*table)[renamed(place)].add(own);
    for (const auto& [place, own] : std::exchange(transfers, {}))
        addCopies(transfers[renamed(place)], own);
}

} // namespace dpucheck::rules
