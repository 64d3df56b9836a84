#include "cli/origins.h"

#include "base/folder_walk.h"

#include <algorithm>

namespace dpucheck::cli {

namespace {

namespace fs = std::filesystem;

/// Empty if the project is in none.
fs::path repositoryAround(const fs::path& project) {
    std::error_code ignored;
    if (const fs::path top = checkoutOfJob(); !top.empty() && base::isInside(project, fs::canonical(top, ignored)))
        return fs::canonical(top, ignored);
    for (fs::path folder = project; folder.has_relative_path(); folder = folder.parent_path())
        if (fs::exists(folder / ".git", ignored))
            return folder;
    return {};
}

bool holdsSourcesOf(const rules::Report& shard, const fs::path& folder) {
    return std::ranges::all_of(shard.findings, [&](const rules::Finding& finding) {
        std::error_code ignored;
        return fs::exists(folder / finding.location.file, ignored);
    });
}

} // namespace

fs::path checkoutOfJob() {
    for (const char* name : {"GITHUB_WORKSPACE", "CI_PROJECT_DIR"})
        if (const char* top = std::getenv(name); top && *top)
            return top;
    return {};
}

adapters::ReportOrigin originOf(const fs::path& project) {
    const fs::path top = repositoryAround(project);
    if (top.empty())
        return {.path = project};
    return {.inRepository = project.lexically_relative(top)};
}

fs::path projectOfShard(const rules::Report& shard, const adapters::ReportOrigin& origin, const fs::path& file,
                        const fs::path& project) {
    std::error_code ignored;
    if (!origin.inRepository.empty()) {
        const fs::path top = repositoryAround(project);
        fs::path there = ((top.empty() ? project : top) / origin.inRepository / "").lexically_normal().parent_path();
        if (fs::is_directory(there, ignored) && (holdsSourcesOf(shard, there) || !holdsSourcesOf(shard, project)))
            return there;
    }
    if (!origin.path.empty() && base::isInside(origin.path, project))
        return origin.path;
    // It is of another machine, or of a release that did not say: it may still lie in its project.
    if (!holdsSourcesOf(shard, project))
        for (fs::path folder = fs::absolute(file).lexically_normal().parent_path();
             folder != project && base::isInside(folder, project); folder = folder.parent_path())
            if (holdsSourcesOf(shard, folder))
                return folder;
    return project;
}

} // namespace dpucheck::cli
