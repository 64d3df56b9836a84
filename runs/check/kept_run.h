#pragma once

#include "adapters/run_record.h"
#include "adapters/source/files/source_tree.h"
#include "check/nearest_configs.h"

#include <mutex>

namespace dpucheck::check {

bool isRecordName(const std::filesystem::path& file);
/// Whether it is one of the files that go with a trace or a record, and is no input by itself.
bool isPartOfKeptRun(const std::filesystem::path& file);
/// Where the record of a trace's run would be. For a record, its own folder.
std::filesystem::path runFolderOf(const std::filesystem::path& file);

/// Whether a run would keep a trace, or the notes beside one, under this name.
bool isKeptTraceName(const std::string& name);
/// "seed-3", and back.
std::string folderOfSeed(std::uint64_t seed);
std::optional<std::uint64_t> seedOfFolder(std::string_view name);
/// Relative to its folder. A record may be a stranger's, so a name that no run would give is left out.
std::set<std::string> filesListedBy(const adapters::RunRecord& record);

/// A folder with the record of a run, as it was when it was read. Thread-safe.
class KeptRun {
public:
    /// Null if the folder has no record.
    static std::shared_ptr<const KeptRun> in(const std::filesystem::path& folder);

    const std::filesystem::path& folder() const { return folder_; }
    const adapters::RunRecord& record() const { return record_; }
    bool isUnderWay() const { return isUnderWay_; }
    /// A later run has ended, and left no traces in the place of these.
    bool isOutdated() const { return !isUnderWay_ && (record_.holdsEarlierRun || isMarkedOutdated_); }
    /// Those that a check depends on, besides the record and the traces.
    std::vector<std::filesystem::path> companions() const;

    /// Null for a trace that this run did not keep.
    const adapters::RunRecord::Trace* entryOf(const std::filesystem::path& trace) const;
    /// The trace is of the run before, and what this run has found stands in its place.
    bool supersedes(const std::filesystem::path& trace) const;
    /// Whether how the run ended has a bearing on the trace. One whose record is damaged may be about any.
    bool speaksFor(const std::filesystem::path& trace) const {
        return entryOf(trace) || supersedes(trace) || !damage_.empty();
    }
    /// Throws Error.
    std::shared_ptr<const adapters::KeptSources> sources() const;
    /// What a name in the record stands for here.
    std::filesystem::path placeOf(const std::string& name) const;

    /// Adds to the report of one trace what the record knows of it.
    void amend(const std::filesystem::path& trace, rules::Report& report) const;
    /// Whether the notes on the host beside a trace are as the run kept them.
    bool hasItsHostNotes(const std::filesystem::path& trace) const;
    /// How the run ended, and what of it is no longer as it was kept.
    std::vector<rules::Problem> problems(const adapters::ProjectFiles& project) const;
    /// Those, and what it found if it has left no traces.
    rules::Report ownReport(const adapters::SourceTree& tree, const rules::Config& config) const;
    /// What checking its traces and its host for an editor would give, if the run has kept that and it still holds.
    std::optional<rules::Report> keptReport(const adapters::SourceTree& tree, NearestConfigs& configs) const;

private:
    /// Gives a report that was stored what it has lost, and the names that its files have here.
    void revive(rules::Report& report, const adapters::RunRecord::Inputs& inputs, const adapters::KeptSources& kept,
                const adapters::SourceTree& tree, const rules::Config& config) const;
    bool isJudgedAsThen(const adapters::SourceTree& tree, NearestConfigs& configs) const;
    std::filesystem::path placeAmong(const adapters::RunRecord::Inputs& inputs, const std::string& name) const;
    adapters::KeptSources sourcesAmong(const adapters::RunRecord::Inputs& inputs) const;
    rules::Report foundSoFar(const adapters::SourceTree& tree, const rules::Config& config) const;

    std::filesystem::path folder_;
    adapters::RunRecord record_;
    std::string damage_;
    bool isUnderWay_ = false, isMarkedOutdated_ = false;
    std::map<std::filesystem::path, const adapters::RunRecord::Trace*> entries_;
    mutable std::mutex mutex_;
    mutable std::shared_ptr<const adapters::KeptSources> sources_;
};

} // namespace dpucheck::check
