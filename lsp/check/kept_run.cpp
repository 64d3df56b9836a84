#include "check/kept_run.h"

#include "adapters/source/source_file.h"
#include "adapters/trace/host_notes.h"
#include "base/error.h"
#include "base/glob.h"
#include "check/trace_names.h"

#include <algorithm>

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
    const bool isSchedule = !isRecordName(file) && base::matchesGlob("seed-[0-9]*", folder.filename()) &&
                            fs::exists(folder.parent_path() / adapters::kRunRecordName, ignored) &&
                            !fs::exists(folder / adapters::kRunRecordName, ignored);
    return isSchedule ? folder.parent_path() : folder;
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
    return record_.contents.found && isTraceName(trace) && trace.extension() == ".zst";
}

fs::path KeptRun::placeOf(const std::string& name) const {
    return (folder_ / record_.contents.project / name).lexically_normal();
}

std::shared_ptr<const adapters::KeptSources> KeptRun::sources() const {
    const std::lock_guard lock(mutex_);
    if (sources_)
        return sources_;
    adapters::KeptSources sources;
    for (const adapters::RunRecord::File& file : record_.contents.sources)
        sources[file.recorded] = {file.name, placeOf(file.name),
                                  std::make_shared<adapters::SourceFile>(adapters::readKeptFile(folder_, file.kept))};
    return sources_ = std::make_shared<adapters::KeptSources>(std::move(sources));
}

void KeptRun::amend(const fs::path& trace, rules::Report& report) const {
    const adapters::RunRecord::Trace* entry = entryOf(trace);
    if (!entry)
        return;
    // One cause stands for all the traces that it cut.
    if (record_.state == adapters::RunRecord::State::Running || !rules::Report{.problems = record_.problems}.complete())
        std::erase_if(report.problems,
                      [](const rules::Problem& problem) { return problem.kind == rules::Problem::Kind::Unfinished; });
    report.setSeed(entry->seed);
    if (entry->hostFails && entry->seed)
        report.markRacesAsDecisive(*entry->seed);
    if (trace.parent_path() != folder_)
        report.countAsFurtherSchedule();
}

rules::Report KeptRun::foundSoFar(const adapters::SourceTree& tree, const rules::Config& config) const {
    std::map<std::string, adapters::SourceTree::Recalled> byName;
    for (const auto& [recorded, source] : *sources())
        byName[source.name] = *tree.recall(recorded, sources().get());
    rules::Report found = *record_.contents.found;
    for (rules::Finding& finding : found.findings) {
        finding.forEachLocation([&](rules::Location& location) {
            if (const auto source = byName.find(location.file); source != byName.end())
                location.text = source->second.file->text();
        });
        if (const rules::Rule* rule = config.findRule(finding.rule))
            finding.fix = rule->fix;
    }
    found.rename([&](const std::string& name) {
        return byName.contains(name) ? byName[name].name : tree.project().display(placeOf(name));
    });
    return found;
}

rules::Report KeptRun::ownReport(const adapters::SourceTree& tree, const rules::Config& config) const {
    const adapters::ProjectFiles& project = tree.project();
    const std::string name = project.display(folder_ / adapters::kRunRecordName);
    if (!damage_.empty())
        return {.problems = {rules::problem::unusableRecord(name, damage_)}};
    rules::Report report{.problems = record_.problems, .excused = record_.excused};
    for (rules::Problem& problem : report.problems)
        if (problem.lineInFile != 0)
            problem.file = project.display(placeOf(problem.file));
    if (record_.state == adapters::RunRecord::State::Running)
        report.problems.push_back(isUnderWay_ ? rules::problem::runUnderWay(record_.name)
                                              : rules::problem::runDied(record_.name));
    else if (record_.state != adapters::RunRecord::State::Complete && report.complete())
        report.problems.push_back({rules::Problem::Kind::Unchecked, name, record_.cause});
    if (record_.contents.isOfEarlierRun && !isUnderWay_ && (!entries_.empty() || record_.contents.found))
        report.problems.push_back(rules::problem::tracesOfEarlierRun(record_.name));
    for (const auto& [trace, entry] : entries_)
        if (std::error_code error; fs::file_size(trace, error) != entry->bytes)
            report.problems.push_back(rules::problem::traceNotAsKept(project.display(trace), !error));
    try {
        if (record_.contents.found)
            report.absorb(foundSoFar(tree, config));
    } catch (const base::Error& error) {
        report.problems.push_back(rules::problem::unusableRecord(name, error.what()));
    }
    return report;
}

} // namespace dpucheck::check
