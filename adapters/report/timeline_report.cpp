#include "adapters/report/timeline_report.h"

#include <nlohmann/json.hpp>

namespace dpucheck::adapters {

std::size_t mainStateOf(const rules::RunTime::Stretch& stretch) {
    const std::array spent{stretch.spent.running, stretch.spent.dma, stretch.spent.spinning, stretch.spent.sleeping};
    return std::ranges::max_element(spent) - spent.begin();
}

std::string timelineReport(const rules::RunTime& time) {
    using Events = nlohmann::ordered_json;
    const auto microseconds = [&](std::uint64_t cycles) { return rules::secondsOf(cycles, time.megahertz) * 1e6; };
    Events events = Events::array();
    const auto describe = [&](const char* what, std::size_t track, Events arguments) {
        events.push_back({{"name", what}, {"ph", "M"}, {"pid", 1}, {"tid", track}, {"args", std::move(arguments)}});
    };
    describe("process_name", 0, {{"name", "DPU " + time.timelineDpu + " (estimated)"}});
    for (std::size_t track = 1; track <= time.timeline.size(); ++track) {
        describe("thread_name", track, {{"name", time.timeline[track - 1].name}});
        describe("thread_sort_index", track, {{"sort_index", track}});
        for (const rules::RunTime::Stretch& stretch : time.timeline[track - 1].stretches) {
            // Whole nanoseconds, or rounding could make neighbours overlap.
            const double begin = std::round(microseconds(stretch.begin) * 1000),
                         end = std::round(microseconds(stretch.end) * 1000);
            const auto& [running, dma, spinning, sleeping] = stretch.spent;
            events.push_back(
                {{"name", kStateNames.at(mainStateOf(stretch))},
                 {"ph", "X"},
                 {"pid", 1},
                 {"tid", track},
                 {"ts", begin / 1000},
                 {"dur", (end - begin) / 1000},
                 {"args", {{"running", running}, {"dma", dma}, {"spinning", spinning}, {"sleeping", sleeping}}}});
        }
    }
    return Events{{"displayTimeUnit", "ns"}, {"traceEvents", events}}.dump(-1, ' ', true,
                                                                           Events::error_handler_t::replace) +
           '\n';
}

} // namespace dpucheck::adapters
