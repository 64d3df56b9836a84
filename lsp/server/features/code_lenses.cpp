#include "server/features/code_lenses.h"

#include "adapters/report/phrases.h"
#include "base/text.h"
#include "server/protocol/wire.h"
#include "server/text/paths.h"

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

} // namespace

Json codeLensesOf(std::span<const Outcome> outcomes, const std::filesystem::path& file, Sources& sources) {
    const rules::Profile* last = nullptr;
    std::filesystem::file_time_type lastWritten;
    std::string name;
    for (const Outcome& outcome : outcomes)
        for (const auto& [written, profile] : outcome.profiles)
            for (const auto& entry : profile.files)
                if ((!last || written > lastWritten) && resolved(outcome.project / entry.first) == file) {
                    last = &profile;
                    lastWritten = written;
                    name = entry.first;
                }
    Json lenses = Json::array();
    if (!last)
        return lenses;
    for (const auto& [function, work] : last->functions) {
        if (function.file != name)
            continue;
        if (const std::optional<Spot> spot =
                sources.locateName(file, last->files.at(name).text, function.line, function.name))
            lenses.push_back(
                {{"range", rangeToJson(spot->range)}, {"command", {{"title", lensTitle(work)}, {"command", ""}}}});
    }
    return lenses;
}

} // namespace dpucheck::server
