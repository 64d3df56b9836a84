#pragma once

#include "server/workspace/project_check.h"

namespace dpucheck::server {

/// The projects in the workspace's folders, and which of them judges each trace. One thread at a time.
class Projects {
public:
    /// Called from any thread, once there is something to replay.
    using Progress = std::function<void(unsigned percent)>;

    /// Finds what there is to do. Quick, and never stopped.
    void plan(const Paths& folders, const Changes& changes, const Paths& beingWritten);
    /// Does it. What is left when it is stopped is done next time.
    void replay(const std::stop_token& stop, const Progress& progress);
    std::vector<Outcome> outcomes();
    Inputs inputs() const;

private:
    void findProjects(bool reloadsConfigs);
    void shareTraces();
    check::TraceList listOf(const std::filesystem::path& root, const ProjectCheck& project) const;
    /// The innermost project that holds the file; empty if none does.
    std::filesystem::path nearestTo(const std::filesystem::path& file) const;
    /// That, else the first.
    std::filesystem::path responsibleFor(const std::filesystem::path& file) const;
    /// Where the runs of tasks and $UPMEM_TRACE_DIR lead, whether or not anything is there.
    Paths impliedFolders() const;

    Paths folders_;
    Paths outermost_; ///< The projects of the folders themselves.
    std::map<std::filesystem::path, ProjectCheck> projects_;
    Paths chosen_;
};

} // namespace dpucheck::server
