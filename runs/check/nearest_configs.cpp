#include "check/nearest_configs.h"

#include "check/problems.h"

#include <algorithm>

namespace dpucheck::check {

namespace fs = std::filesystem;

/// Nothing for the project's own, and for one outside a project that has its own.
std::optional<fs::path> NearestConfigs::fileFor(const fs::path& folder) const {
    std::optional<fs::path> file = rules::findConfig(folder);
    if (file && project_->file && (file == project_->file || !base::isInside(*file, project_->folder)))
        return std::nullopt;
    return file;
}

std::shared_ptr<const rules::Config> NearestConfigs::of(const fs::path& source) {
    const std::lock_guard lock(mutex_);
    const auto [known, isNew] = fileByFolder_.try_emplace(source.parent_path());
    if (isNew)
        known->second = fileFor(known->first);
    const std::optional<fs::path>& file = known->second;
    if (!file)
        return project_;
    if (!loaded_.contains(*file))
        loaded_[*file] = rules::loadConfig(file, file->parent_path(), [&](const fs::path& part) {
            return texts_[part] = rules::readConfigFromDisk(part);
        });
    return loaded_[*file].config;
}

bool NearestConfigs::hasFoundOthers() const {
    const std::lock_guard lock(mutex_);
    return !loaded_.empty();
}

std::vector<rules::Problem> NearestConfigs::problems(const adapters::ProjectFiles& files) const {
    const std::lock_guard lock(mutex_);
    std::vector<rules::Problem> problems;
    for (const auto& [file, loaded] : loaded_) {
        const auto nameOf = [&, &config = *loaded.config](const rules::Mistake& mistake) {
            return files.display(config.folder / mistake.file);
        };
        for (const rules::Mistake& mistake : loaded.mistakes)
            problems.push_back(problem::configMistake(nameOf(mistake), mistake.line, mistake.message));
        for (const rules::Mistake& warning : loaded.config->warnings)
            problems.push_back(problem::configWarning(nameOf(warning), warning.line, warning.message));
    }
    return problems;
}

bool NearestConfigs::areCurrent() const {
    const std::lock_guard lock(mutex_);
    return std::ranges::all_of(fileByFolder_,
                               [&](const auto& entry) { return fileFor(entry.first) == entry.second; }) &&
           std::ranges::all_of(
               texts_, [](const auto& entry) { return rules::readConfigFromDisk(entry.first) == entry.second; });
}

} // namespace dpucheck::check
