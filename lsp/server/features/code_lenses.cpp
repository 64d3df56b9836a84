#include "server/features/code_lenses.h"

#include "base/text.h"
#include "server/workspace/paths.h"

#include <nlohmann/json.hpp>

namespace dpucheck::server {
namespace {

/// "1 call", "12,000 calls".
std::string groupedCount(std::uint64_t count, std::string_view noun) {
    std::string digits = std::to_string(count);
    for (std::size_t at = digits.size(); at > 3;)
        digits.insert(at -= 3, 1, ',');
    return base::concat(digits, ' ', noun, count == 1 ? "" : "s");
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

Json codeLensesOf(const Outcome& outcome, const std::filesystem::path& file, Sources& sources) {
    Json lenses = Json::array();
    std::map<std::string, bool> isThisFile;
    for (const auto& [function, work] : outcome.profile.functions) {
        if (function.file.empty() || function.line == 0)
            continue;
        const auto [known, isNew] = isThisFile.try_emplace(function.file);
        if (isNew)
            known->second = resolved(outcome.project / function.file) == file;
        if (!known->second)
            continue;
        const std::optional<Spot> name = sources.locateName(file, function.line, function.name);
        if (name)
            lenses.push_back(
                {{"range", rangeToJson(name->range)}, {"command", {{"title", lensTitle(work)}, {"command", ""}}}});
    }
    return lenses;
}

} // namespace dpucheck::server
