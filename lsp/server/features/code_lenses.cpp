#include "server/features/code_lenses.h"

#include "adapters/report/phrases.h"
#include "base/text.h"
#include "server/protocol/wire.h"
#include "server/text/paths.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace dpucheck::server {
namespace {

/// "1 call", "12,000 calls".
std::string groupedCount(std::uint64_t count, std::string_view noun) {
    return base::concat(adapters::grouped(count), ' ', noun, count == 1 ? "" : "s");
}

std::string lensTitle(const rules::Profile::OfFunction& work) {
    if (work.instructions == 0 && work.calls == 0)
        return "did not run";
    const std::string amounts =
        base::concat(groupedCount(work.instructions, "instruction"), " · ", groupedCount(work.dmaBytes, "DMA byte"));
    if (work.calls == 0)
        return base::concat("inlined · ", amounts);
    return base::concat(groupedCount(work.calls, "call"), " · ", amounts, " · peak stack ",
                        groupedCount(work.stackPeak, "byte"));
}

struct ProfiledFile {
    const rules::Profile* profile = nullptr;
    std::string name;
};

ProfiledFile lastRunOf(std::span<const Outcome> outcomes, const std::filesystem::path& file) {
    ProfiledFile last;
    std::filesystem::file_time_type lastWritten;
    for (const Outcome& outcome : outcomes)
        for (const auto& [written, profile] : outcome.profiles)
            for (const auto& entry : profile.files)
                if ((!last.profile || written > lastWritten) && resolved(outcome.project / entry.first) == file) {
                    last = {&profile, entry.first};
                    lastWritten = written;
                }
    return last;
}

double shareOf(const rules::RunTime::Cycles& spent, const rules::RunTime& time) {
    return time.cycles == 0 ? 0 : static_cast<double>(spent.total()) / static_cast<double>(time.cycles);
}

/// "303 µs (84%)".
std::string costPhrase(const rules::RunTime::Cycles& spent, const rules::RunTime& time) {
    const long percent = std::lround(100 * shareOf(spent, time));
    return base::concat(rules::durationInWords(rules::secondsOf(spent.total(), time.megahertz)), " (",
                        percent == 0 ? "<1" : std::to_string(percent), "%)");
}

std::string_view chiefUse(const rules::RunTime::Cycles& spent) {
    if (spent.spinning > std::max(spent.running, spent.dma))
        return ", mostly spinning";
    return spent.dma > spent.running ? ", mostly DMA" : "";
}

} // namespace

Json codeLensesOf(std::span<const Outcome> outcomes, const std::filesystem::path& file, Sources& sources) {
    const auto [last, name] = lastRunOf(outcomes, file);
    Json lenses = Json::array();
    if (!last)
        return lenses;
    for (const auto& [function, work] : last->functions) {
        if (function.file != name)
            continue;
        std::string title = lensTitle(work);
        if (const auto spent = last->time.functions.find({name, function.line, function.name});
            spent != last->time.functions.end())
            title = base::concat(costPhrase(spent->second, last->time), " · ", title);
        if (const std::optional<Spot> spot =
                sources.locateName(file, last->files.at(name).text, function.line, function.name))
            lenses.push_back({{"range", rangeToJson(spot->range)}, {"command", {{"title", title}, {"command", ""}}}});
    }
    return lenses;
}

Json hotLinesOf(std::span<const Outcome> outcomes, const std::filesystem::path& file, Sources& sources) {
    constexpr double kLeastShare = 0.05;
    const auto [last, name] = lastRunOf(outcomes, file);
    Json lines = Json::array();
    if (!last || last->files.at(name).isMisplaced)
        return lines;
    for (const auto& [place, spent] : last->time.lines) {
        // Beside the cost of the calls, nothing in a tiny kernel is hot.
        if (place.file != name ||
            rules::secondsOf(spent.total(), last->time.megahertz) < kLeastShare * last->time.seconds)
            continue;
        const Spot spot = sources.locate(
            file, {.file = name, .line = place.line, .endLine = place.line, .text = last->files.at(name).text});
        if (spot.edited == Edited::No)
            lines.push_back({{"line", spot.range.start.line},
                             {"share", shareOf(spent, last->time)},
                             {"text", base::concat(costPhrase(spent, last->time), chiefUse(spent))}});
    }
    return lines;
}

} // namespace dpucheck::server
