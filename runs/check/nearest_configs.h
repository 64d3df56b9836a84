#pragma once

#include "adapters/project_files.h"
#include "rules/config/config.h"
#include "rules/findings/problem.h"

#include <map>
#include <mutex>

namespace dpucheck::check {

/// Which config judges a program: that of the subproject which holds its source, else the project's. Thread-safe.
class NearestConfigs {
public:
    /// Unless it `searches`, the project's config judges all.
    NearestConfigs(std::shared_ptr<const rules::Config> project, bool searches)
        : project_(std::move(project)), searches_(searches) {}

    const std::shared_ptr<const rules::Config>& ofProject() const { return project_; }
    bool searches() const { return searches_; }
    /// `source` is absolute. A config with a mistake gives the built-in rules, and is among the problems.
    std::shared_ptr<const rules::Config> of(const std::filesystem::path& source);
    bool hasFoundOthers() const;
    std::vector<rules::Problem> problems(const adapters::ProjectFiles& files) const;
    /// Whether the files on disk would still give the same answers.
    bool areCurrent() const;

private:
    std::optional<std::filesystem::path> fileFor(const std::filesystem::path& folder) const;

    std::shared_ptr<const rules::Config> project_;
    bool searches_;
    mutable std::mutex mutex_;
    std::map<std::filesystem::path, std::optional<std::filesystem::path>> fileByFolder_;
    std::map<std::filesystem::path, rules::ConfigResult> loaded_;
    std::map<std::filesystem::path, std::optional<std::string>> texts_;
};

} // namespace dpucheck::check
