#include "server/workspace/projects.h"

#include "base/folder_walk.h"
#include "base/thread_pool.h"
#include "server/text/paths.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <thread>
#include <utility>

namespace dpucheck::server {
namespace {

namespace fs = std::filesystem;

/// Where the editor's task keeps its runs.
constexpr std::string_view kKeptTraces = ".dpucheck/traces";

fs::path traceDirOfEnvironment() {
    const char* folder = std::getenv("UPMEM_TRACE_DIR");
    return folder ? folder : "";
}

/// For a place that may well have no trace.
check::TraceList tracesAt(const fs::path& place, const adapters::ProjectFiles& project) {
    check::TraceList list;
    list.addNamed(place, "the editor", project);
    std::erase_if(list.problems, [](const rules::Problem& one) { return one.cause == rules::Problem::Cause::NoTrace; });
    return list;
}

void unite(check::TraceList& into, check::TraceList from) {
    into.files.merge(from.files);
    std::ranges::move(from.problems, std::back_inserter(into.problems));
}

} // namespace

void Projects::plan(const Paths& folders, const Changes& changes, const Paths& beingWritten) {
    const bool isOtherWorkspace = std::exchange(folders_, folders) != folders;
    if (isOtherWorkspace || changes.config || changes.traces || changes.newProgram || changes.everything ||
        changes.clear) {
        // A file that was chosen by mistake is complained of only until something else happens.
        for (const auto& [root, project] : projects_)
            std::erase_if(chosen_, std::bind_front(&ProjectCheck::rejects, &project));
        chosen_.insert(changes.chosen.begin(), changes.chosen.end());
        const auto isOfRun = [](const fs::path& file) {
            return check::isRecordName(file) || check::isTraceName(file) || check::isPartOfKeptRun(file);
        };
        findProjects(isOtherWorkspace || changes.config || changes.newProgram || changes.everything || changes.clear ||
                     !std::ranges::all_of(changes.touched, isOfRun));
        shareTraces();
    }
    for (auto& [root, project] : projects_)
        project.plan(changes, beingWritten);
}

void Projects::findProjects(bool reloadsConfigs) {
    decltype(projects_) before = std::exchange(projects_, {});
    const auto take = [&](const fs::path& root) -> ProjectCheck& {
        if (projects_.contains(root))
            return projects_.at(root);
        projects_.insert(before.extract(root));
        const bool isNew = !projects_.contains(root);
        ProjectCheck& project = projects_.try_emplace(root, root).first->second;
        project.forgetFiles();
        if (isNew || reloadsConfigs)
            project.reloadConfig();
        return project;
    };
    outermost_.clear();
    for (const fs::path& folder : folders_) {
        const std::optional<fs::path> config = rules::findConfig(folder);
        const fs::path root = config ? config->parent_path() : folder;
        if (!config && !nearestTo(folder).empty())
            continue;
        outermost_.insert(root);
        for (const fs::directory_entry& file : take(root).files().walk().files)
            if (rules::isConfigName(file.path()))
                take(resolved(file.path().parent_path()));
    }
}

fs::path Projects::nearestTo(const fs::path& file) const {
    for (auto entry = projects_.rbegin(); entry != projects_.rend(); ++entry)
        if (base::isInside(file, entry->first))
            return entry->first;
    return {};
}

fs::path Projects::responsibleFor(const fs::path& file) const {
    const fs::path nearest = nearestTo(file);
    return nearest.empty() ? *outermost_.begin() : nearest;
}

Paths Projects::impliedFolders() const {
    Paths implied;
    const fs::path fromEnvironment = traceDirOfEnvironment();
    for (const fs::path& folder : folders_) {
        implied.insert(folder / kKeptTraces);
        if (!fromEnvironment.empty() && projects_.at(responsibleFor(folder)).config().traces.empty())
            implied.insert(resolved(folder / fromEnvironment));
    }
    return implied;
}

check::TraceList Projects::listOf(const fs::path& root, const ProjectCheck& project) const {
    check::TraceList list = tracesAt(root / kKeptTraces, project.files());
    if (!project.config().traces.empty()) {
        list.addConfigured(project.config(), project.files());
    } else if (traceDirOfEnvironment().empty() || !outermost_.contains(root)) {
        list.addProject(project.files());
        std::erase_if(list.files, [&](const fs::path& file) { return nearestTo(file) != root; });
    }
    return list;
}

void Projects::shareTraces() {
    if (projects_.empty())
        return;
    std::map<fs::path, check::TraceList> lists;
    const auto give = [&](const fs::path& root, check::TraceList list) {
        for (const fs::path& file : std::exchange(list.files, {})) {
            const fs::path nearest = nearestTo(file);
            lists[!nearest.empty() && base::isInside(nearest, root) ? nearest : root].files.insert(file);
        }
        unite(lists[root], std::move(list));
    };
    for (const auto& [root, project] : projects_)
        give(root, listOf(root, project));
    for (const Paths& places : {impliedFolders(), chosen_})
        for (const fs::path& place : places)
            give(responsibleFor(place), tracesAt(place, projects_.at(responsibleFor(place)).files()));
    for (auto& [root, project] : projects_)
        project.setTraces(std::move(lists[root]));
}

void Projects::replay(const std::stop_token& stop, const Progress& progress) {
    std::vector<ReplayJob> jobs;
    for (auto& [root, project] : projects_)
        project.addJobs(jobs);
    if (jobs.empty())
        return;
    std::uint64_t total = 1;
    for (const ReplayJob& job : jobs) {
        std::error_code error;
        const std::uint64_t size = fs::file_size(job.trace, error);
        total += error ? 0 : size;
    }
    progress(0);
    std::atomic<std::uint64_t> done = 0;
    const auto percent = [&](std::uint64_t bytes) { return std::min<std::uint64_t>(100, bytes * 100 / total); };
    // Half of the processors are left to the editor and the simulator.
    base::forEachIndex(jobs.size(), std::thread::hardware_concurrency() / 2, [&](std::size_t index) {
        if (stop.stop_requested())
            return;
        std::uint64_t counted = 0;
        jobs[index].run(stop, [&](std::uint64_t offset) {
            const std::uint64_t step = offset - std::min(offset, std::exchange(counted, offset));
            if (const std::uint64_t before = done.fetch_add(step); percent(before + step) > percent(before))
                progress(percent(before + step));
        });
    });
}

std::vector<Outcome> Projects::outcomes() {
    std::vector<RunCheck*> runs;
    for (auto& [root, project] : projects_)
        std::ranges::copy(project.runs(), std::back_inserter(runs));
    for (RunCheck* run : runs)
        run->giveWayTo(runs);
    std::vector<Outcome> outcomes;
    for (auto& [root, project] : projects_)
        if (outermost_.contains(root) || project.hasTraces())
            outcomes.push_back(project.outcome());
    return outcomes;
}

Inputs Projects::inputs() const {
    Inputs inputs{.traceFolders = projects_.empty() ? Paths() : impliedFolders()};
    inputs.traceFolders.insert(chosen_.begin(), chosen_.end());
    for (const auto& [root, project] : projects_)
        project.addInputs(inputs);
    return inputs;
}

} // namespace dpucheck::server
