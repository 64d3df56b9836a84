#include "server/workspace/project_check.h"

#include "base/error.h"
#include "base/thread_pool.h"
#include "server/workspace/paths.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <utility>

namespace dpucheck::server {
namespace {

namespace fs = std::filesystem;

bool isTouched(fs::path file, const Paths& touched) {
    for (; file.has_relative_path(); file = file.parent_path())
        if (touched.contains(file))
            return true;
    return false;
}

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

bool hasProblem(const rules::Report& report, rules::Problem::Kind kind) {
    return std::ranges::find(report.problems, kind, &rules::Problem::kind) != report.problems.end();
}

} // namespace

void ProjectCheck::plan(const Changes& changes, const Paths& beingWritten) {
    const bool rulesChanged = (!config_.config || changes.config || changes.everything) && reloadConfig();
    if (changes.clear)
        chosen_.clear();
    chosen_.insert(changes.chosen.begin(), changes.chosen.end());
    if (rulesChanged || changes.traces || changes.everything)
        listTraces();

    bool written = false;
    for (auto& [file, trace] : traces_) {
        const fs::path real = resolved(file);
        trace.isBeingWritten = beingWritten.contains(real);
        trace.isCleared = (trace.isCleared && !changes.everything) || changes.clear;
        if (isTouched(real, changes.touched) || isTouched(real, changes.chosen)) {
            trace.isDue = written = true;
            trace.isCleared = false;
        }
    }
    isNewRun_ = isNewRun_ || written;

    // A checker reads the project once, so a run after an edit or a build needs a new one. Growth is not a new run.
    checkerIsOld_ = checkerIsOld_ || changes.sources || changes.newProgram;
    const bool needsNewChecker = checkerIsOld_ && written && changes.traces;
    if (!checker_ || rulesChanged || changes.everything || needsNewChecker || programChanged(changes)) {
        for (auto& [file, trace] : traces_)
            trace = {.isBeingWritten = trace.isBeingWritten, .isCleared = trace.isCleared};
        checker_ = std::make_unique<check::Checker>(
            config_.config, check::CheckOptions{.project = config_.config->folder, .profile = true});
        checkerIsOld_ = false;
    }
}

/// Returns whether the config's text differs from before.
bool ProjectCheck::reloadConfig() {
    decltype(configTexts_) texts;
    rules::ConfigResult loaded = rules::loadConfig(rules::findConfig(folder_), folder_, [&](const fs::path& file) {
        return texts[file] = rules::readConfigFromDisk(file);
    });
    if (config_.config && texts == configTexts_ && loaded.mistakes == config_.mistakes)
        return false;
    config_ = std::move(loaded);
    configTexts_ = std::move(texts);
    return true;
}

void ProjectCheck::listTraces() {
    const rules::Config& config = *config_.config;
    std::map<fs::path, fs::path> found; // By resolved path, so that a trace with two names counts once.
    const auto collect = [&](const std::vector<std::string>& named) {
        try {
            for (const fs::path& file : check::findTraces(named, config, config.folder))
                found.try_emplace(resolved(file), fs::absolute(file));
            return true;
        } catch (const base::Error&) {
            return false; // Not yet written.
        }
    };
    if (config.traces.empty())
        collect({});
    for (const fs::path& name : config.traces)
        collect({name});
    for (const fs::path& name : chosen_)
        collect({name});

    decltype(traces_) traces;
    for (const auto& [real, file] : found)
        traces[file] = std::move(traces_[file]);
    traces_ = std::move(traces);
}

bool ProjectCheck::programChanged(const Changes& changes) const {
    const auto mayLackProgram = [](const auto& entry) {
        const Trace& trace = entry.second;
        return hasProblem(trace.report, rules::Problem::Kind::Unchecked) ||
               hasProblem(trace.report, rules::Problem::Kind::StaleProgram) || (trace.isDue && !trace.isBeingWritten);
    };
    // The checker lists the project once, so it cannot find a program that appeared later.
    return (changes.newProgram && (traces_.empty() || std::ranges::any_of(traces_, mayLackProgram))) ||
           std::ranges::any_of(checker_->executables(),
                               [&](const fs::path& file) { return isTouched(resolved(file), changes.touched); });
}

void ProjectCheck::replay(const std::stop_token& stop, const Progress& progress) {
    std::vector<decltype(traces_)::value_type*> due;
    std::uint64_t total = 1;
    for (auto& entry : traces_) {
        if (!entry.second.isDue || entry.second.isCleared)
            continue;
        due.push_back(&entry);
        std::error_code error;
        const std::uint64_t size = fs::file_size(entry.first, error);
        total += error ? 0 : size;
    }
    if (due.empty())
        return;
    progress(0);

    std::atomic<std::uint64_t> done = 0;
    const auto percent = [&](std::uint64_t bytes) { return std::min<std::uint64_t>(100, bytes * 100 / total); };
    // Half of the processors are left to the editor and the simulator.
    base::forEachIndex(due.size(), std::thread::hardware_concurrency() / 2, [&](std::size_t index) {
        if (stop.stop_requested())
            return;
        std::uint64_t counted = 0;
        advance(due[index]->first, due[index]->second, stop, [&](std::uint64_t offset) {
            const std::uint64_t step = offset - std::min(offset, std::exchange(counted, offset));
            if (const std::uint64_t before = done.fetch_add(step); percent(before + step) > percent(before))
                progress(percent(before + step));
        });
    });
}

void ProjectCheck::advance(const fs::path& file, Trace& trace, const std::stop_token& stop,
                           const check::TraceFollower::Progress& progress) {
    try {
        if (!trace.follower)
            trace.follower = std::make_unique<check::TraceFollower>(*checker_, file);
        trace.follower->update(stop, progress);
        if (stop.stop_requested())
            return;
        trace.report = trace.follower->report();
    } catch (const std::exception& error) {
        trace.report = {.problems = {{rules::Problem::Kind::Unchecked, file, error.what()}}};
        trace.follower.reset();
    }
    trace.isDue = false;
    // A replay's state is large, and a run may have thousands of traces.
    if (!trace.isBeingWritten && !hasProblem(trace.report, rules::Problem::Kind::Unfinished))
        trace.follower.reset();
}

Outcome ProjectCheck::takeOutcome() {
    OutcomeBuilder builder(config_.config->folder, config_.mistakes);
    for (const auto& [file, trace] : traces_)
        if (!trace.isCleared)
            builder.add(file, trace.report, trace.isBeingWritten);
    Outcome outcome = std::move(builder).finish([this](rules::Report& report) { checker_->conclude(report); });
    outcome.isNewRun = std::exchange(isNewRun_, false);
    return outcome;
}

Inputs ProjectCheck::inputs() const {
    Inputs inputs;
    if (!checker_)
        return inputs;
    const rules::Config& config = *config_.config;
    for (fs::path folder = folder_; folder.has_relative_path(); folder = folder.parent_path())
        inputs.configs.insert(resolved(folder) / rules::kConfigFileName);
    for (const fs::path& file : config.files)
        inputs.configs.insert(resolved(file));
    for (const fs::path& glob : config.traces)
        inputs.traceFolders.insert(fixedPart(glob));
    for (const fs::path& name : chosen_)
        inputs.traceFolders.insert(name);
    if (const char* folder = std::getenv("UPMEM_TRACE_DIR"); folder && *folder && config.traces.empty())
        inputs.traceFolders.insert(resolved(fs::absolute(folder)));
    for (const auto& [file, trace] : traces_)
        inputs.traces.insert(resolved(file));
    for (const fs::path& file : checker_->executables())
        if (std::error_code error; !fs::is_directory(file, error)) // A trace may name anything.
            inputs.executables.insert(resolved(file));

    inputs.watched = {resolved(config.folder)};
    for (const Paths* paths : {&inputs.configs, &inputs.traceFolders, &inputs.traces, &inputs.executables})
        inputs.watched.insert(paths->begin(), paths->end());
    return inputs;
}

} // namespace dpucheck::server
