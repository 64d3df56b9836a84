// The part of KeptRun that gives back the reports which a run has stored.

#include "check/kept_run.h"

#include "adapters/kept_report.h"
#include "adapters/source/syntax/source_file.h"
#include "base/error.h"
#include "check/trace_names.h"

namespace dpucheck::check {

namespace fs = std::filesystem;

void KeptRun::revive(rules::Report& report, const adapters::RunRecord::Inputs& inputs,
                     const adapters::KeptSources& kept, const adapters::SourceTree& tree,
                     const rules::Config& config) const {
    std::map<std::string, adapters::SourceTree::Recalled> byName;
    for (const auto& [recorded, source] : kept)
        byName[source.name] = {tree.recall(recorded, &kept).value().name, source.file};
    const auto textOf = [&](const std::string& name) {
        return byName.contains(name) ? byName[name].file->text() : nullptr;
    };
    report.forEachFinding([&](rules::Finding& finding) {
        finding.forEachLocation([&](rules::Location& location) { location.text = textOf(location.file); });
        if (const rules::Rule* rule = config.findRule(finding.rule)) {
            finding.fix = rule->fix;
            finding.completesRun = rule->completesRun;
        }
    });
    for (auto& [name, file] : report.profile.files)
        file.text = textOf(name);
    for (rules::RunTime::Launch& launch : report.profile.time.launches)
        launch.location.text = textOf(launch.location.file);
    report.rename([&](const std::string& name) {
        return byName.contains(name) ? byName[name].name : tree.project().display(placeAmong(inputs, name));
    });
}

rules::Report KeptRun::foundSoFar(const adapters::SourceTree& tree, const rules::Config& config) const {
    rules::Report found = *record_.pending.found;
    revive(found, record_.pending, sourcesAmong(record_.pending), tree, config);
    if (isMarkedOutdated_)
        found.markAsOfEarlierRun();
    return found;
}

bool KeptRun::isJudgedAsThen(const adapters::SourceTree& tree, NearestConfigs& configs) const {
    const std::shared_ptr<const rules::Config>& config = configs.ofProject();
    if (std::error_code ignored; config->file && !fs::equivalent(placeOf("."), config->folder, ignored))
        return false;
    for (const auto* list : {&record_.contents.programs, &record_.contents.sources})
        for (const adapters::RunRecord::File& file : *list)
            if (configs.of(placeOf(file.name)) != config)
                return false;
    // A comment that silences counts as it is now.
    const std::shared_ptr<const adapters::KeptSources> kept = sources();
    return std::ranges::all_of(*kept, [&](const auto& entry) {
        const std::string &then = *entry.second.file->text(),
                          &now = *tree.recall(entry.first, kept.get()).value().file->text();
        return then == now || (then + now).find("dpucheck:") == std::string::npos;
    });
}

std::optional<rules::Report> KeptRun::keptReport(const adapters::SourceTree& tree, NearestConfigs& configs) const try {
    if (record_.contents.report.empty() || !isJudgedAsThen(tree, configs))
        return std::nullopt;
    const std::shared_ptr<const rules::Config>& config = configs.ofProject();
    std::optional<rules::Report> report =
        adapters::readKeptReport(adapters::readKeptFile(folder_, record_.contents.report), *config);
    if (!report)
        return std::nullopt;
    revive(*report, record_.contents, *sources(), tree, *config);
    std::map<std::pair<std::string, std::optional<std::uint64_t>>, fs::path> traces;
    for (const auto& [trace, entry] : entries_)
        traces[{dpuNameOf(trace), entry->seed}] = trace;
    report->forEachFinding([&](rules::Finding& finding) {
        finding.first.trace = traces[{finding.first.dpu, finding.first.seed}];
        finding.config = finding.isUnusedSuppression ? nullptr : config;
    });
    return report;
} catch (const base::Error&) {
    return std::nullopt; // A check finds it all again, or says what is missing.
}

} // namespace dpucheck::check
