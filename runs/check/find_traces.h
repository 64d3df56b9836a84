#pragma once

#include "adapters/project_files.h"
#include "rules/config/config.h"
#include "rules/findings/problem.h"

#include <set>
#include <span>

namespace dpucheck::check {

/// Traces and the records of their runs, with the reasons why others may be missing.
struct TraceList {
    std::set<std::filesystem::path> files; ///< Absolute, or "-".
    std::vector<rules::Problem> problems;

    /// A file, folder or glob. `origin` is as for problem::nameWithoutTrace.
    void addNamed(const std::filesystem::path& name, std::string_view origin, const adapters::ProjectFiles& project);
    void addConfigured(const rules::Config& config, const adapters::ProjectFiles& project);
    void addProject(const adapters::ProjectFiles& project);
};

/// Those that are `named`. With none named: the config's, else those in $UPMEM_TRACE_DIR, else those in the project.
TraceList findTraces(std::span<const std::string> named, const rules::Config& config,
                     const adapters::ProjectFiles& project);

} // namespace dpucheck::check
