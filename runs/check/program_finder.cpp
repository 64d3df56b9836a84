#include "check/program_finder.h"

#include "adapters/elf/program_reader.h"
#include "base/error.h"
#include "base/file_state.h"
#include "base/glob.h"
#include "base/memory_file.h"
#include "check/problems.h"
#include "dpu/isa/instruction.h"

#include <algorithm>

namespace dpucheck::check {
namespace {

namespace fs = std::filesystem;

rules::PathMap pathMapOf(const rules::Config& config, const CheckOptions& options) {
    rules::PathMap map = options.pathMap;
    map.insert(map.end(), config.pathMap.begin(), config.pathMap.end());
    return map;
}

std::ptrdiff_t sharedPrefix(const fs::path& a, const fs::path& b) {
    return std::distance(a.begin(), std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first);
}

/// Best first: by how much of the recorded path they end with, then by how near they are to the trace.
void rank(std::vector<fs::path>& paths, const fs::path& recorded, const fs::path& folder) {
    std::ranges::stable_sort(paths, std::greater(), [&](const fs::path& path) {
        return std::pair(adapters::sharedSuffix(path, recorded), sharedPrefix(path, folder));
    });
}

std::vector<fs::path> filesIn(const fs::path& folder) {
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error))
        if (!isTraceName(at->path()))
            files.push_back(at->path());
    std::ranges::sort(files);
    return files;
}

} // namespace

ProgramFinder::ProgramFinder(const std::shared_ptr<const rules::Config>& config, const CheckOptions& options)
    : project_(*options.project), tree_(project_, pathMapOf(*config, options), options.sources),
      configs_(config, options.usesNearestConfig) {
    for (const fs::path& program : options.programs)
        named_.push_back(fs::absolute(program).lexically_normal());
    for (const fs::path& program : config->programs)
        for (const fs::path& file : base::hasWildcards(program.string()) ? base::expandGlob(program) : Paths{program})
            configured_.push_back(file.lexically_normal());
}

void ProgramFinder::offer(const std::string& path, std::string bytes) {
    const std::lock_guard lock(mutex_);
    const fs::path original = path.empty() ? project_.root() / "(program in memory)" : fs::path(path);
    Paths& copies = offered_[path];
    copies.insert(copies.begin(), addCopy(std::move(bytes), original, nullptr));
    std::erase_if(results_, [&](const auto& entry) { return std::get<std::string>(entry.first) == path; });
}

ProgramFinder::Paths ProgramFinder::likelyPrograms() {
    const std::lock_guard lock(mutex_);
    Paths paths = !named_.empty() ? named_ : !configured_.empty() ? configured_ : project_.all();
    std::erase_if(paths, [&](const fs::path& path) { return fileAt(path).code.empty(); });
    return paths;
}

std::shared_ptr<const KeptRun> ProgramFinder::runOf(const fs::path& file) {
    if (file == "-")
        return nullptr;
    const std::lock_guard lock(mutex_);
    const auto [entry, isNew] = runs_.try_emplace(runFolderOf(fs::absolute(file).lexically_normal()));
    if (isNew)
        entry->second = KeptRun::in(entry->first);
    return entry->second;
}

ProgramFinder::Result ProgramFinder::find(const fs::path& trace, const adapters::LoadedCode& code) {
    const fs::path folder = trace == "-" ? project_.root() : fs::absolute(trace).lexically_normal().parent_path();
    const std::shared_ptr<const KeptRun> near = runOf(trace);
    const KeptRun* run = near && near->entryOf(folder / trace.filename()) ? near.get() : nullptr;
    const std::lock_guard lock(mutex_);
    auto key = std::tuple(folder, run, code.path, code.words);
    if (const auto known = results_.find(key); known != results_.end())
        return known->second;
    return results_[std::move(key)] = search(folder, run, code);
}

ProgramFinder::Result ProgramFinder::search(const fs::path& folder, const KeptRun* run,
                                            const adapters::LoadedCode& code) {
    if (code.words.empty())
        return problem::programWithoutCode();
    const fs::path name = fs::path(code.path).filename();
    Paths expected; // Where the program would be if it had not been rebuilt.
    const auto amongExpected = [&](Paths paths) {
        rank(paths, code.path, folder);
        for (const fs::path& path : paths)
            fileAt(path).watched = true;
        expected.insert(expected.end(), paths.begin(), paths.end());
        return firstMatch(paths, folder, code);
    };

    const Executable* found = amongExpected(named_);
    try {
        if (!found && run)
            found = amongKept(*run, code);
    } catch (const base::Error& error) {
        return problem::unusableRecord("", error.what());
    }
    if (!found)
        found = amongExpected(configured_);
    if (const auto copies = offered_.find(code.path); !found && copies != offered_.end())
        found = firstMatch(copies->second, folder, code);
    if (!found && !name.empty())
        found = amongExpected({mapped(code.path)});
    if (!found && !name.empty())
        found = amongExpected({folder / name});
    if (!found)
        found = firstMatch(filesIn(folder), folder, code);
    if (!found && !name.empty())
        found = amongExpected(project_.named(name));
    if (!found)
        found = firstMatch(project_.all(), folder, code);
    return found ? Result(found) : explain(expected, code);
}

const Executable* ProgramFinder::firstMatch(Paths candidates, const fs::path& folder,
                                            const adapters::LoadedCode& code) {
    std::erase_if(candidates, [&](const fs::path& path) { return !dpu::isLoadedFrom(code.words, fileAt(path).code); });
    rank(candidates, code.path, folder);
    for (const fs::path& path : candidates) {
        File& file = fileAt(path);
        try {
            if (!file.executable && file.error.empty())
                read(path, file, code.path);
        } catch (const base::Error& error) {
            file.error = error.what();
        }
        if (file.executable)
            return file.executable.get();
    }
    return nullptr;
}

const Executable* ProgramFinder::amongKept(const KeptRun& run, const adapters::LoadedCode& code) {
    Paths copies;
    const auto add = [&](const adapters::RunRecord::File& program) {
        if (!unpacked_.contains(&program))
            unpacked_.emplace(&program, addCopy(adapters::readKeptFile(run.folder(), program.kept),
                                                run.placeOf(program.name), run.sources()));
        copies.push_back(unpacked_.at(&program));
    };
    for (const adapters::RunRecord::File& program : run.record().contents.programs)
        if (program.recorded == code.path)
            add(program);
    std::ranges::reverse(copies);
    if (const Executable* found = firstMatch(std::exchange(copies, {}), run.folder(), code))
        return found;
    std::ranges::for_each(run.record().contents.programs, add);
    return firstMatch(copies, run.folder(), code);
}

fs::path ProgramFinder::addCopy(std::string bytes, fs::path original,
                                std::shared_ptr<const adapters::KeptSources> sources) {
    const base::MemoryFile copy("program", bytes);
    File file{.original = std::move(original), .bytes = std::move(bytes), .sources = std::move(sources)};
    try {
        file.code = adapters::readCode(copy.path());
    } catch (const base::Error& error) {
        file.error = error.what();
    }
    return files_.emplace(base::concat("/dev/null/", files_.size()), std::move(file)).first->first; // No file's path.
}

void ProgramFinder::read(const fs::path& path, File& file, const std::string& recorded) {
    std::optional<base::MemoryFile> copy;
    if (file.bytes)
        copy.emplace("program", *std::exchange(file.bytes, std::nullopt));
    const fs::path readable = copy ? fs::path(copy->path()) : path;
    const std::optional<std::string> bytes = keeper_ ? base::readFile(readable, UINT32_MAX) : std::nullopt;
    const fs::path& name = copy ? file.original : path;
    file.executable = std::make_unique<Executable>(tree_, configs_, adapters::readProgram(readable, name.filename()),
                                                   name, bytes ? keeper_->recall(*bytes) : file.sources);
    if (bytes)
        keeper_->keepProgram(recorded, project_.display(name), *bytes, file.executable->sources.userFiles());
}

rules::Problem ProgramFinder::explain(const Paths& expected, const adapters::LoadedCode& code) {
    for (const auto& [path, file] : files_)
        if (dpu::isLoadedFrom(code.words, file.code))
            return problem::unusableProgram(project_.display(file.original.empty() ? path : file.original), file.error);
    for (const fs::path& path : expected) {
        const File& file = fileAt(path);
        std::error_code ignored;
        if (!file.code.empty())
            return problem::traceOfOtherBuild(project_.display(path));
        if (fs::is_regular_file(path, ignored))
            return problem::unusableProgram(project_.display(path), file.error);
    }
    return problem::missingProgram(code.path);
}

fs::path ProgramFinder::mapped(const std::string& recorded) const {
    const Paths paths = tree_.mapped(recorded);
    return paths.empty() ? (project_.root() / recorded).lexically_normal() : paths.front();
}

ProgramFinder::File& ProgramFinder::fileAt(const fs::path& path) {
    const auto [entry, isNew] = files_.try_emplace(path);
    File& file = entry->second;
    if (isNew) {
        try {
            file.code = adapters::readCode(path);
            file.watched = true;
        } catch (const base::Error& error) {
            file.error = error.what();
        }
    }
    return file;
}

std::vector<rules::Problem> ProgramFinder::problems() {
    const std::lock_guard lock(mutex_);
    std::vector<rules::Problem> problems;
    for (const fs::path& path : named_)
        if (const File& file = fileAt(path); !file.error.empty())
            problems.push_back(problem::unusableNamedProgram(project_.display(path), file.error));

    // Another executable had the code, but a pass would seem to vouch for the one that the user named.
    const bool othersUsed = std::ranges::any_of(results_, [](const auto& entry) { return entry.second.index() == 0; });
    const bool namedUsed = std::ranges::any_of(named_, [&](const fs::path& path) { return !!fileAt(path).executable; });
    if (problems.empty() && othersUsed && !namedUsed)
        for (const fs::path& path : named_)
            problems.push_back(problem::namedProgramNeverRan(project_.display(path)));

    for (const auto& [path, file] : files_)
        if (file.executable)
            std::ranges::move(file.executable->sources.problems(), std::back_inserter(problems));
    std::ranges::move(configs_.problems(project_), std::back_inserter(problems));
    return problems;
}

adapters::KeptSources ProgramFinder::userFiles() const {
    const std::lock_guard lock(mutex_);
    adapters::KeptSources all;
    for (const auto& [path, file] : files_)
        if (file.executable)
            all.merge(file.executable->sources.userFiles());
    return all;
}

std::vector<fs::path> ProgramFinder::watched() const {
    const std::lock_guard lock(mutex_);
    Paths paths;
    for (const auto& [path, file] : files_)
        if (file.watched)
            paths.push_back(path);
    return paths;
}

} // namespace dpucheck::check
