#include "cli/compare.h"

#include "adapters/report/json_reader.h"
#include "adapters/report/phrases.h"
#include "adapters/report/text/time_report.h"
#include "base/error.h"
#include "base/text.h"

#include <cstring>
#include <fstream>

namespace dpucheck::cli {
namespace {

using adapters::TextTable;

struct Change {
    std::string name;
    std::uint64_t before = 0, now = 0;

    std::int64_t growth() const { return static_cast<std::int64_t>(now - before); }
    bool exceeds(double percent) const {
        return static_cast<double>(growth()) > static_cast<double>(before) * percent / 100;
    }
};

/// Those that have grown most come first.
std::string changeTable(const char* heading, std::vector<Change> changes, TextTable::Style style) {
    constexpr std::size_t kMostRows = 12;
    std::erase_if(changes, [](const Change& change) { return change.growth() == 0; });
    std::ranges::stable_sort(changes, std::greater(), &Change::growth);
    changes.resize(std::min(changes.size(), kMostRows));
    TextTable table({{heading}, {"cycles before"}, {"now"}, {"change"}});
    for (const Change& change : changes)
        table.add({{change.name},
                   {adapters::grouped(change.before)},
                   {adapters::grouped(change.now)},
                   {adapters::changePhrase(change.before, change.now)}});
    return table.text(style);
}

void requireSameLaunches(const rules::RunTime& before, const rules::RunTime& now, const std::string& file) {
    const auto refuse = [&](const auto&... why) {
        throw base::Error(
            base::concat(file, ": it is of other launches: ", why..., "; compare runs of one host on one input"));
    };
    if (now.empty())
        throw base::Error(base::concat(
            file,
            ": this run has no estimate of time to compare with it; that takes the built-in simulator and no --seed"));
    if (before.launchCount != now.launchCount || before.launches.size() != now.launches.size())
        refuse("it has ", before.launchCount, ", and this run has ", now.launchCount);
    for (std::size_t index = 0; index < now.launches.size(); ++index)
        if (before.launches[index].dpus != now.launches[index].dpus)
            refuse("its launch ", index + 1, " is on ", base::counted(before.launches[index].dpus, "DPU"),
                   ", and this run's on ", now.launches[index].dpus);
}

} // namespace

rules::RunTime readEarlierTime(const std::string& file) try {
    std::ifstream stream(file);
    if (std::error_code ignored; !stream || std::filesystem::is_directory(file, ignored))
        throw base::Error(base::concat("cannot read it: ", std::strerror(stream ? EISDIR : errno)));
    adapters::ReportOrigin origin;
    rules::Report report = adapters::readJsonReport(stream, origin);
    if (report.profile.time.empty())
        throw base::Error(
            "it has no `stats.time`; write it with --stats --format json, from a run on the built-in simulator");
    return std::move(report.profile.time);
} catch (const base::Error& error) {
    throw base::Error(base::concat(file, ": ", error.what()));
}

Comparison compareTimes(const rules::RunTime& before, const rules::RunTime& now, const Arguments& arguments,
                        TextTable::Style style) {
    const std::string file = arguments.compare.value_or("");
    requireSameLaunches(before, now, file);
    const Change whole{"the run", before.cycles, now.cycles};
    std::vector<Change> launches;
    for (std::size_t index = 0; index < now.launches.size(); ++index) {
        const rules::Location& at = now.launches[index].location;
        launches.push_back(
            {base::concat("launch ", index + 1, at.line == 0 ? "" : " (" + adapters::placePhrase(at) + ')'),
             before.launches[index].cycles, now.launches[index].cycles});
    }
    // By name and file, since edits move lines.
    std::map<std::pair<std::string, std::string>, Change> byName;
    for (const auto& [place, cycles] : before.functions)
        byName.try_emplace({place.name, place.file}, Change{adapters::placePhrase(place)}).first->second.before +=
            cycles.total();
    for (const auto& [place, cycles] : now.functions) {
        Change& change = byName[{place.name, place.file}];
        change.name = adapters::placePhrase(place);
        change.now += cycles.total();
    }
    std::vector<Change> functions;
    functions.reserve(byName.size());
    for (const auto& [name, change] : byName)
        functions.push_back(change);

    Comparison result{
        base::concat("compared with ", adapters::printable(file), ": an estimated ", adapters::grouped(now.cycles),
                     " cycles, ", whole.growth() == 0 ? "as before" : adapters::changePhrase(before.cycles, now.cycles),
                     "\n\n", changeTable("launch", launches, style), changeTable("function", functions, style))};
    launches.insert(launches.begin(), whole);
    const auto worst = std::ranges::find_if(launches, [&](const Change& change) {
        return arguments.maxSlowdown && change.exceeds(*arguments.maxSlowdown);
    });
    result.isTooSlow = worst != launches.end();
    if (result.isTooSlow)
        result.text += base::concat("too slow: ", adapters::printable(worst->name), " has changed by ",
                                    adapters::changePhrase(worst->before, worst->now),
                                    ", which is more than --max-slowdown allows\n");
    return result;
}

} // namespace dpucheck::cli
