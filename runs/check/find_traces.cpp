#include "check/find_traces.h"

#include "adapters/run_record.h"
#include "base/error.h"
#include "base/glob.h"
#include "check/kept_run.h"
#include "check/problems.h"
#include "check/trace_names.h"

namespace dpucheck::check {

namespace {

namespace fs = std::filesystem;

/// Another program may have a `run.json` too.
bool isRunRecord(const fs::path& file) try {
    return isRecordName(file) && adapters::readRunRecord(file.parent_path());
} catch (const base::Error&) {
    return true;
}

/// Returns how many it has found. A pipe is read only if its folder was named, since it may never be written.
std::size_t addWalk(TraceList& list, const base::FolderWalk& walk, bool takesPipes,
                    const adapters::ProjectFiles& project) {
    std::size_t found = walk.unreadable.size();
    for (const fs::directory_entry& file : walk.files) {
        if (std::error_code ignored;
            isTraceName(file.path()) ? takesPipes || !file.is_other(ignored) : isRunRecord(file.path())) {
            list.files.insert(file.path());
            ++found;
        }
    }
    for (const auto& [folder, error] : walk.unreadable)
        list.problems.push_back(problem::unreadableFolder(project.display(folder), error.message()));
    if (walk.isCut)
        list.problems.push_back(problem::projectTooLarge(project.root()));
    return found;
}

} // namespace

void TraceList::addNamed(const fs::path& name, std::string_view origin, const adapters::ProjectFiles& project) {
    if (name == "-") {
        files.insert(name);
        return;
    }
    const std::string shown = name.is_absolute() && !origin.empty() ? project.display(name) : name.string();
    std::error_code error;
    const bool exists = fs::exists(name, error);
    if (error)
        return problems.push_back(problem::unreadableFolder(shown, error.message()));
    std::size_t found = 0;
    for (const fs::path& match : exists ? std::vector{name} : base::expandGlob(name)) {
        const fs::path path = fs::absolute(match).lexically_normal();
        if (fs::is_directory(path, error)) {
            found += addWalk(*this, base::walkFolder(path), true, project);
        } else if (!isPartOfKeptRun(path)) { // As in `kept/*`.
            files.insert(path);
            ++found;
        } else {
            ++found;
        }
    }
    if (found == 0 && name.filename() != adapters::kRunFilesName)
        problems.push_back(problem::nameWithoutTrace(shown, origin, exists || base::hasWildcards(name.string())));
}

void TraceList::addConfigured(const rules::Config& config, const adapters::ProjectFiles& project) {
    for (const fs::path& name : config.traces)
        addNamed(name, "`traces` in the config", project);
}

void TraceList::addProject(const adapters::ProjectFiles& project) {
    addWalk(*this, project.walk(), false, project);
}

TraceList findTraces(std::span<const std::string> named, const rules::Config& config,
                     const adapters::ProjectFiles& project) {
    TraceList list;
    const char* fromEnvironment = std::getenv("UPMEM_TRACE_DIR");
    if (!named.empty()) {
        for (const std::string& name : named)
            list.addNamed(name, "", project);
    } else if (!config.traces.empty()) {
        list.addConfigured(config, project);
    } else if (fromEnvironment && *fromEnvironment) {
        list.addNamed(fromEnvironment, "$UPMEM_TRACE_DIR", project);
    } else {
        list.addProject(project);
    }
    return list;
}

} // namespace dpucheck::check
