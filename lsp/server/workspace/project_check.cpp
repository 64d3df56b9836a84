#include "server/workspace/project_check.h"

#include "server/text/paths.h"

#include <algorithm>

namespace dpucheck::server {
namespace {

namespace fs = std::filesystem;

/// The part of a glob that names one place.
fs::path fixedPart(const fs::path& glob) {
    fs::path fixed;
    for (const fs::path& part : glob) {
        if (part.native().find_first_of("*?[{") != std::string::npos)
            break;
        fixed /= part;
    }
    return resolved(fixed);
}

} // namespace

void ProjectCheck::reloadConfig() {
    Texts texts;
    saved_ = rules::loadConfig(rules::findConfig(root_), root_,
                               [&](const fs::path& file) { return texts[file] = rules::readConfigFromDisk(file); });
    const bool isGood = saved_.mistakes.empty();
    if (hasHadGoodConfig_ && (!isGood || (texts == configTexts_ && saved_.config->warnings == config_->warnings)))
        return;
    if (!isGood && config_ && texts == configTexts_)
        return;
    hasHadGoodConfig_ = isGood;
    config_ = saved_.config;
    configTexts_ = std::move(texts);
}

void ProjectCheck::plan(const Changes& changes, const Paths& beingWritten) {
    std::map<fs::path, Paths> byRun;
    Paths seen; // A trace with two names counts once.
    Resolver resolve;
    for (const fs::path& file : traces_.files)
        if (seen.insert(resolve(file)).second)
            byRun[check::runFolderOf(file)].insert(file);
    std::erase_if(runs_, [&](const auto& entry) { return !byRun.contains(entry.first); });
    for (const auto& [folder, files] : byRun)
        runs_.try_emplace(folder, folder).first->second.plan({config_, files_}, files, changes, beingWritten);
}

void ProjectCheck::addJobs(std::vector<ReplayJob>& jobs) {
    for (auto& [folder, run] : runs_)
        run.addJobs(jobs);
}

bool ProjectCheck::rejects(const fs::path& file) const {
    return std::ranges::any_of(runs_, [&](const auto& entry) { return entry.second.rejects(file); });
}

std::vector<RunCheck*> ProjectCheck::runs() {
    std::vector<RunCheck*> all;
    all.reserve(runs_.size());
    for (auto& [folder, run] : runs_)
        all.push_back(&run);
    return all;
}

Outcome ProjectCheck::outcome() {
    OutcomeBuilder builder(root_, config_, saved_.mistakes);
    builder.addProblems(traces_.problems);
    for (auto& [folder, run] : runs_)
        run.addTo(builder);
    Outcome outcome = std::move(builder).finish();
    for (rules::Finding& finding : outcome.report.findings)
        if (const auto text = configTexts_.find((root_ / finding.location.file).lexically_normal());
            text != configTexts_.end())
            finding.location.text = std::make_shared<std::string>(text->second.value_or(""));
    return outcome;
}

void ProjectCheck::addInputs(Inputs& inputs) const {
    inputs.projects.insert(root_);
    for (fs::path folder = root_; folder.has_relative_path(); folder = folder.parent_path())
        for (const std::string_view name : rules::kConfigFileNames)
            inputs.configs.insert(folder / name);
    for (const fs::path& file : saved_.config ? saved_.config->files : std::vector<fs::path>())
        inputs.configs.insert(resolved(file));
    for (const fs::path& glob : config_->traces)
        inputs.traceFolders.insert(fixedPart(glob));
    for (const auto& [folder, run] : runs_)
        run.addInputs(inputs);
}

} // namespace dpucheck::server
