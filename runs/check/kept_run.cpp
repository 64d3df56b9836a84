#include "check/kept_run.h"

#include "adapters/source/syntax/source_file.h"
#include "adapters/trace/host_notes.h"
#include "base/error.h"
#include "base/file_state.h"
#include "base/text.h"
#include "check/problems.h"
#include "check/trace_names.h"

#include <algorithm>
#include <charconv>

namespace dpucheck::check {

namespace fs = std::filesystem;

bool isRecordName(const fs::path& file) {
    return file.filename() == adapters::kRunRecordName;
}

bool isPartOfKeptRun(const fs::path& file) {
    const fs::path trace = fs::path(file).replace_extension();
    return (isTraceName(trace) && adapters::hostNotesOf(trace) == file) ||
           file.parent_path().filename() == adapters::kRunFilesName;
}

fs::path runFolderOf(const fs::path& file) {
    const fs::path folder = file.parent_path();
    std::error_code ignored;
    const bool isSchedule = !isRecordName(file) && seedOfFolder(folder.filename().native()) &&
                            fs::exists(folder.parent_path() / adapters::kRunRecordName, ignored) &&
                            !fs::exists(folder / adapters::kRunRecordName, ignored);
    return isSchedule ? folder.parent_path() : folder;
}

bool isKeptTraceName(const std::string& name) {
    const fs::path trace = name.ends_with(".host") ? fs::path(name).stem() : fs::path(name);
    return trace.extension() == ".zst" && !trace.stem().has_extension() && isTraceName(trace);
}

std::string folderOfSeed(std::uint64_t seed) {
    return base::concat("seed-", seed);
}

std::optional<std::uint64_t> seedOfFolder(std::string_view name) {
    std::uint64_t seed = 0;
    std::from_chars(name.data() + (name.find('-') + 1), name.data() + name.size(), seed);
    return name == folderOfSeed(seed) ? std::optional(seed) : std::nullopt;
}

std::set<std::string> filesListedBy(const adapters::RunRecord& record) {
    std::set<std::string> files = record.pending.files;
    for (const adapters::RunRecord::Trace& trace : record.contents.traces) {
        files.insert(trace.file);
        if (trace.hostBytes != 0U)
            files.insert(adapters::hostNotesOf(trace.file));
    }
    for (const auto* list : {&record.contents.calls, &record.contents.data})
        for (const adapters::RunRecord::HostFile& file : *list)
            files.insert(adapters::keptFileIn("", file.kept));
    files.insert(adapters::keptFileIn("", record.contents.report));
    for (const auto* list :
         {&record.contents.programs, &record.contents.sources, &record.pending.programs, &record.pending.sources})
        for (const adapters::RunRecord::File& file : *list)
            files.insert(adapters::keptFileIn("", file.kept));
    std::erase_if(files, [](const fs::path& file) {
        if (file.parent_path() == adapters::kRunFilesName)
            return file.extension() != ".zst" || !adapters::isDigest(file.stem().native());
        return !isKeptTraceName(file.filename()) ||
               (file.has_parent_path() && !seedOfFolder(file.parent_path().native()));
    });
    return files;
}

std::shared_ptr<const KeptRun> KeptRun::in(const fs::path& folder) {
    auto run = std::make_shared<KeptRun>();
    run->folder_ = folder;
    try {
        // The lock is tried before and after, since the run may end or begin meanwhile.
        const bool wasAlive = adapters::isRunAlive(folder);
        std::optional<adapters::RunRecord> record = adapters::readRunRecord(folder);
        if (!record)
            return nullptr;
        run->record_ = std::move(*record);
        run->isUnderWay_ =
            run->record_.state == adapters::RunRecord::State::Running && (wasAlive || adapters::isRunAlive(folder));
        std::error_code ignored;
        run->isMarkedOutdated_ =
            fs::exists(adapters::markIn(folder, run->record_.token, adapters::RunMark::Outdated), ignored);
    } catch (const base::Error& error) {
        run->damage_ = error.what();
    }
    for (const adapters::RunRecord::Trace& trace : run->record_.contents.traces)
        run->entries_[folder / trace.file] = &trace;
    return run;
}

const adapters::RunRecord::Trace* KeptRun::entryOf(const fs::path& trace) const {
    const auto found = entries_.find(trace);
    return found == entries_.end() ? nullptr : found->second;
}

bool KeptRun::supersedes(const fs::path& trace) const {
    return record_.pending.found && isKeptTraceName(trace.filename()) &&
           (isUnderWay_ || record_.contents.traces.empty());
}

std::vector<fs::path> KeptRun::companions() const {
    std::vector<fs::path> files{adapters::markIn(folder_, record_.token, adapters::RunMark::Outdated)};
    for (const std::string& file : filesListedBy(record_))
        if (!isTraceName(file))
            files.push_back(folder_ / file);
    return files;
}

fs::path KeptRun::placeAmong(const adapters::RunRecord::Inputs& inputs, const std::string& name) const {
    return (folder_ / inputs.project / name).lexically_normal();
}

fs::path KeptRun::placeOf(const std::string& name) const {
    return placeAmong(record_.contents, name);
}

adapters::KeptSources KeptRun::sourcesAmong(const adapters::RunRecord::Inputs& inputs) const {
    adapters::KeptSources sources;
    for (const adapters::RunRecord::File& file : inputs.sources)
        sources[file.recorded] = {file.name, placeAmong(inputs, file.name),
                                  std::make_shared<adapters::SourceFile>(adapters::readKeptFile(folder_, file.kept)),
                                  file.changedLines};
    return sources;
}

std::shared_ptr<const adapters::KeptSources> KeptRun::sources() const {
    const std::lock_guard lock(mutex_);
    if (!sources_)
        sources_ = std::make_shared<adapters::KeptSources>(sourcesAmong(record_.contents));
    return sources_;
}

bool KeptRun::hasItsHostNotes(const fs::path& trace) const {
    const adapters::RunRecord::Trace* entry = entryOf(trace);
    std::error_code error;
    const std::uintmax_t size = fs::file_size(adapters::hostNotesOf(trace), error);
    if (!entry || entry->hostBytes)
        return !entry || (error ? 0 : size) == entry->hostBytes;
    return !error || record_.simulator != rules::kBuiltinSimulator || record_.holdsEarlierRun;
}

void KeptRun::amend(const fs::path& trace, rules::Report& report) const {
    const adapters::RunRecord::Trace* entry = entryOf(trace);
    if (!entry)
        return;
    // One cause stands for all the traces that it cut.
    if (record_.state == adapters::RunRecord::State::Running || record_.contents.reachedLimit != 0 ||
        !rules::Report{.problems = record_.problems}.complete())
        std::erase_if(report.problems,
                      [](const rules::Problem& problem) { return problem.kind == rules::Problem::Kind::Unfinished; });
    report.setSeed(entry->seed);
    if (isOutdated())
        report.markAsOfEarlierRun();
    if (entry->hostFails && entry->seed)
        report.markRacesAsDecisive(*entry->seed);
    if (trace.parent_path() != folder_)
        report.countAsFurtherSchedule();
}

std::vector<rules::Problem> KeptRun::problems(const adapters::ProjectFiles& project) const {
    using State = adapters::RunRecord::State;
    const std::string name = project.display(folder_ / adapters::kRunRecordName);
    if (!damage_.empty())
        return {problem::unusableRecord(name, damage_)};
    std::vector<rules::Problem> problems;
    if (isMarkedOutdated_ && !isUnderWay_)
        problems.push_back(problem::laterRunLeftNoRecord(name));
    for (const rules::Problem& problem : record_.problems)
        if (problems.emplace_back(problem).lineInFile != 0)
            problems.back().file = project.display(placeOf(problem.file));
    if (record_.state == State::Running)
        problems.push_back(isUnderWay_ ? problem::runUnderWay(record_.name) : problem::runDied(record_.name));
    else if (record_.state != State::Complete && rules::Report{.problems = record_.problems}.complete())
        problems.push_back({rules::Problem::Kind::Unchecked, name, record_.cause});
    if (record_.holdsEarlierRun && !isUnderWay_ && !entries_.empty())
        problems.push_back(problem::tracesOfEarlierRun(record_.name));
    const auto require = [&](const fs::path& file, std::optional<std::uint64_t> bytes) {
        if (std::error_code error; fs::file_size(file, error) != bytes && (error || bytes))
            problems.push_back(problem::fileNotAsKept(project.display(file), !error));
    };
    for (const auto& [trace, entry] : entries_) {
        require(trace, entry->bytes);
        if (!hasItsHostNotes(trace))
            problems.push_back(problem::fileNotAsKept(project.display(adapters::hostNotesOf(trace)),
                                                      base::stampOf(adapters::hostNotesOf(trace)).has_value()));
    }
    for (const auto* list : {&record_.contents.calls, &record_.contents.data})
        for (const adapters::RunRecord::HostFile& file : *list)
            require(adapters::keptFileIn(folder_, file.kept), file.bytes);
    if (record_.contents.reachedLimit != 0 && !isUnderWay_)
        problems.push_back(problem::keptInPart(name, record_.contents.reachedLimit, false));
    for (const auto* list : {&record_.contents.programs, &record_.contents.sources})
        for (const adapters::RunRecord::File& file : *list)
            require(adapters::keptFileIn(folder_, file.kept), std::nullopt);
    return problems;
}

rules::Report KeptRun::ownReport(const adapters::SourceTree& tree, const rules::Config& config) const {
    rules::Report report{.problems = problems(tree.project()), .excused = record_.excused};
    try {
        if (record_.pending.found && !record_.pending.found->findings.empty())
            report.absorb(foundSoFar(tree, config));
    } catch (const base::Error& error) {
        report.problems.push_back(
            problem::unusableRecord(tree.project().display(folder_ / adapters::kRunRecordName), error.what()));
    }
    return report;
}

} // namespace dpucheck::check
