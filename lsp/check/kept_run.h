#pragma once

#include "adapters/run_record.h"
#include "adapters/source/source_tree.h"

#include <mutex>

namespace dpucheck::check {

bool isRecordName(const std::filesystem::path& file);
/// Whether it is one of the files that go with a trace or a record, and is no input by itself.
bool isPartOfKeptRun(const std::filesystem::path& file);
/// Where the record of a trace's run would be. For a record, its own folder.
std::filesystem::path runFolderOf(const std::filesystem::path& file);

/// A folder with the record of a run, as it was when it was read. Thread-safe.
class KeptRun {
public:
    /// Null if the folder has no record.
    static std::shared_ptr<const KeptRun> in(const std::filesystem::path& folder);

    const std::filesystem::path& folder() const { return folder_; }
    const adapters::RunRecord& record() const { return record_; }
    bool isUnderWay() const { return isUnderWay_; }

    /// Null for a trace that this run did not keep.
    const adapters::RunRecord::Trace* entryOf(const std::filesystem::path& trace) const;
    /// The trace is of the run before, and what this run has found stands in its place.
    bool supersedes(const std::filesystem::path& trace) const;
    /// Throws Error.
    std::shared_ptr<const adapters::KeptSources> sources() const;
    /// What a name in the record stands for here.
    std::filesystem::path placeOf(const std::string& name) const;

    /// Adds to the report of one trace what the record knows of it.
    void amend(const std::filesystem::path& trace, rules::Report& report) const;
    /// How the run ended, and what it found if it has left no traces.
    rules::Report ownReport(const adapters::SourceTree& tree, const rules::Config& config) const;

private:
    rules::Report foundSoFar(const adapters::SourceTree& tree, const rules::Config& config) const;

    std::filesystem::path folder_;
    adapters::RunRecord record_;
    std::string damage_;
    bool isUnderWay_ = false;
    std::map<std::filesystem::path, const adapters::RunRecord::Trace*> entries_;
    mutable std::mutex mutex_;
    mutable std::shared_ptr<const adapters::KeptSources> sources_;
};

} // namespace dpucheck::check
