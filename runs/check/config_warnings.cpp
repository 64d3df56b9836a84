#include "check/config_warnings.h"

#include "adapters/project_files.h"
#include "check/problems.h"

namespace dpucheck::check {

std::vector<rules::Problem> problemsOfWarnings(const rules::Config& config) {
    const adapters::ProjectFiles project(config.folder);
    std::vector<rules::Problem> problems;
    problems.reserve(config.warnings.size());
    for (const rules::Mistake& warning : config.warnings)
        problems.push_back(problem::configWarning(project.display(warning.file), warning.line, warning.message));
    return problems;
}

} // namespace dpucheck::check
