#include "adapters/report/text/time_report.h"

#include "adapters/report/phrases.h"
#include "base/text.h"

namespace dpucheck::adapters {
namespace {

using rules::RunTime;
constexpr std::size_t kMostRows = 12;

TextTable::Cell durationCell(const RunTime& time, std::uint64_t cycles, std::uint64_t whole = 0) {
    return {cycles == 0 ? "-" : rules::durationInWords(rules::secondsOf(cycles, time.megahertz)),
            whole == 0 ? 0 : static_cast<double>(cycles) / static_cast<double>(whole)};
}

template <typename Key, typename Item>
std::vector<std::pair<Key, Item>> costliestOf(const std::map<Key, Item>& items, auto costOf) {
    std::vector<std::pair<Key, Item>> sorted(items.begin(), items.end());
    std::ranges::stable_sort(sorted, std::greater(), [&](const auto& one) { return costOf(one.second); });
    sorted.resize(std::min(sorted.size(), kMostRows));
    return sorted;
}

TextTable launchTable(const RunTime& time) {
    TextTable table({{"launch"}, {"time"}, {"cycles", true}, {"bound by"}, {"DPUs"}, {"slowest"}, {"mean cycles"}});
    const std::span shown(time.launches.data(), std::min(time.launches.size(), kMostRows));
    const std::uint64_t most = shown.empty() ? 0 : std::ranges::max(shown, {}, &RunTime::Launch::cycles).cycles;
    for (const RunTime::Launch& launch : shown)
        table.add({{base::concat(&launch - shown.data() + 1,
                                 launch.location.line == 0 ? "" : " (" + placePhrase(launch.location) + ')')},
                   {rules::durationInWords(launch.seconds)},
                   {grouped(launch.cycles), durationCell(time, launch.cycles, most).share},
                   {std::string(rules::kBoundNames.at(static_cast<std::size_t>(launch.bound)))},
                   {grouped(launch.dpus)},
                   {launch.slowestDpu},
                   {grouped(launch.meanCycles)}});
    if (time.launchCount > shown.size())
        table.add({{base::concat("and ", grouped(time.launchCount - shown.size()), " more")}, {}, {}, {}, {}, {}, {}});
    return table;
}

TextTable dpuTable(const RunTime& time) {
    constexpr std::size_t kSlowest = 8;
    TextTable table({{"DPU"}, {"time", true}, {"cycles"}});
    if (time.dpus.size() < 2)
        return table;
    const auto slowest = costliestOf(time.dpus, std::identity());
    const auto add = [&](const std::string& name, std::uint64_t cycles) {
        table.add({{name}, durationCell(time, cycles, slowest.front().second), {grouped(cycles)}});
    };
    for (const auto& [name, cycles] : std::span(slowest).first(std::min(slowest.size(), kSlowest)))
        add(name + (name == slowest.front().first ? " (slowest)" : ""), cycles);
    std::uint64_t sum = 0;
    const std::pair<const std::string, std::uint64_t>* quickest = nullptr;
    for (const auto& dpu : time.dpus) {
        sum += dpu.second;
        quickest = !quickest || dpu.second <= quickest->second ? &dpu : quickest;
    }
    if (quickest && time.dpus.size() > kSlowest)
        add(quickest->first + " (quickest)", quickest->second);
    add(base::concat("mean of ", grouped(time.dpus.size())), sum / time.dpus.size());
    return table;
}

TextTable cyclesTable(const RunTime& time, const std::map<RunTime::Place, RunTime::Cycles>& places,
                      const char* heading) {
    constexpr std::uint64_t kLeastPart = 1000;
    TextTable table({{heading}, {"time"}, {"share", true}, {"running"}, {"DMA"}, {"spinning"}, {"sleeping"}});
    for (const auto& [place, cycles] :
         costliestOf(places, [](const RunTime::Cycles& one) { return std::max(one.total(), one.sleeping / 2); }))
        if ((cycles.total() + cycles.sleeping) * kLeastPart >= time.cycles)
            table.add(
                {{placePhrase(place)},
                 durationCell(time, cycles.total()),
                 {percentPhrase(cycles.total(), time.cycles), durationCell(time, cycles.total(), time.cycles).share},
                 durationCell(time, cycles.running),
                 durationCell(time, cycles.dma),
                 durationCell(time, cycles.spinning),
                 durationCell(time, cycles.sleeping)});
    return table;
}

TextTable transferTable(const RunTime& time) {
    TextTable table({{"host's copies"}, {"rough time", true}, {"calls"}, {"bytes"}});
    for (const auto& [place, copies] :
         costliestOf(time.transfers, [](const RunTime::Copies& one) { return one.seconds; }))
        table.add({{placePhrase(place)},
                   {rules::durationInWords(copies.seconds),
                    time.transferSeconds > 0 ? copies.seconds / time.transferSeconds : 0},
                   {grouped(copies.calls)},
                   {grouped(copies.bytes)}});
    return table;
}

} // namespace

std::string timePhrase(const RunTime& time) {
    return base::concat("an estimated ", rules::durationInWords(time.seconds), " on hardware in ",
                        grouped(time.launchCount), time.launchCount == 1 ? " launch" : " launches",
                        time.transferSeconds > 0
                            ? base::concat(", and roughly ", rules::durationInWords(time.transferSeconds), " of copies")
                            : "");
}

std::string placePhrase(const RunTime::Place& place) {
    const std::string line = place.line == 0 ? "" : base::concat(place.file, ':', place.line);
    if (place.name.empty())
        return line.empty() ? "(no line)" : line;
    return line.empty() ? place.name : base::concat(place.name, " (", line, ')');
}

std::vector<TitledTable> timeTables(const RunTime& time) {
    return {{"Launches", launchTable(time)},
            {"DPUs", dpuTable(time)},
            {"Functions", cyclesTable(time, time.functions, "function")},
            {"Lines", cyclesTable(time, time.lines, "line")},
            {"Copies", transferTable(time)}};
}

std::string timeReport(const RunTime& time, TextTable::Style style) {
    const Palette palette(style.colour);
    if (time.empty())
        return "time: no estimate, which takes the built-in simulator and no --seed\n\n";
    std::string out = base::concat(
        palette.paint(Palette::kBlue, base::concat("time at ", time.megahertz, " MHz: ", timePhrase(time))), "\n\n");
    for (const TitledTable& one : timeTables(time))
        out += one.table.text(style);
    return out;
}

} // namespace dpucheck::adapters
