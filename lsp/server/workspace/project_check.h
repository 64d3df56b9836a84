#pragma once

#include "check/find_traces.h"
#include "rules/config/config.h"
#include "server/workspace/run_check.h"

#include <map>
#include <optional>

namespace dpucheck::server {

/// Keeps the outcome of the runs that one config judges up to date, replaying only what has changed.
class ProjectCheck {
public:
    /// `root` has the config, if there is one.
    explicit ProjectCheck(std::filesystem::path root) : root_(std::move(root)) {}

    /// A config with a mistake leaves the last good one in force, else the built-in rules.
    void reloadConfig();
    /// Has the project's files listed again when they are next needed.
    void forgetFiles() { files_ = std::make_shared<adapters::ProjectFiles>(root_); }
    const adapters::ProjectFiles& files() const { return *files_; }
    const rules::Config& config() const { return *config_; }
    void setTraces(check::TraceList traces) { traces_ = std::move(traces); }
    bool hasTraces() const { return !traces_.files.empty(); }

    /// These four are as on RunCheck.
    void plan(const Changes& changes, const Paths& beingWritten);
    void addJobs(std::vector<ReplayJob>& jobs);
    void addInputs(Inputs& inputs) const;
    bool rejects(const std::filesystem::path& file) const;
    std::vector<RunCheck*> runs();
    Outcome outcome();

private:
    using Texts = std::map<std::filesystem::path, std::optional<std::string>>;

    std::filesystem::path root_;
    std::shared_ptr<const adapters::ProjectFiles> files_ = std::make_shared<adapters::ProjectFiles>(root_);
    rules::ConfigResult saved_;
    std::shared_ptr<const rules::Config> config_;
    Texts configTexts_; ///< Of `config_`.
    bool hasHadGoodConfig_ = false;
    check::TraceList traces_;
    std::map<std::filesystem::path, RunCheck> runs_;
};

} // namespace dpucheck::server
