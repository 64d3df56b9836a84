#pragma once

#include "adapters/run_record.h"
#include "base/descriptor.h"
#include "base/file_state.h"

#include <mutex>

namespace dpucheck::live {

/// The folder of a run that is being kept. It writes and removes only files that a record of ours lists, or that it has
/// made, and none through a link. Files are named relative to it. Thread-safe; throws Error.
class KeptFolder {
public:
    /// Refuses a folder that another run has, or in which a name is taken that a run with so many further schedules may
    /// need.
    KeptFolder(std::filesystem::path folder, unsigned schedules);

    const std::filesystem::path& path() const { return folder_; }
    const std::string& token() const { return token_; }
    /// What the run before has left, unless the command has removed it.
    adapters::RunRecord::Contents earlier() const;
    std::set<std::string> ownFiles() const;
    /// Of those and the record, in bytes.
    std::uint64_t size() const;
    bool isAskedToStop() const;

    /// Where to write a file until `putInPlace`.
    std::filesystem::path draftOf(std::string_view name);
    /// From now on the file is ours. Throws if it is somebody else's.
    void claim(const std::string& file);
    void putInPlace(const std::filesystem::path& draft, const std::string& file);
    /// Returns its name in `run-files`.
    std::string keepBytes(std::string_view bytes);
    void save(const adapters::RunRecord& record);
    /// Those of our files that the record does not list.
    void removeUnlisted(const adapters::RunRecord& record);
    void removeDrafts() const { removeDraftsOf(token_); }

private:
    void take();
    void readRecord();
    void requireFreeNames(unsigned schedules) const;
    void requireFree(const std::filesystem::path& file) const;
    bool holdsOurRecord() const;
    void removeDraftsOf(const std::string& token) const;

    std::filesystem::path folder_;
    std::string token_;
    mutable std::recursive_mutex mutex_;
    base::OwnedDescriptor lock_;
    std::optional<adapters::RunRecord> earlier_;
    std::optional<base::FileStamp> recordStamp_;
    std::set<std::string> own_;
};

/// Lets those who show the folder's run know that a later one has left no record.
void markAsOutdated(const std::filesystem::path& folder);

} // namespace dpucheck::live
