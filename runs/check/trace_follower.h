#pragma once

#include "adapters/script/record_stream.h"
#include "base/file_state.h"
#include "base/growing_file.h"
#include "check/check.h"

namespace dpucheck::check {

/// Checks a trace file that may still be growing, replaying each byte once. It starts afresh when the file no longer
/// begins with the bytes it has replayed: when it was truncated, replaced or rewritten, or is compressed and has
/// changed.
class TraceFollower {
public:
    /// How many bytes of the file, as stored, have been replayed.
    using Progress = std::function<void(std::uint64_t offset)>;

    /// `checker` must outlive it. Nothing is read yet.
    TraceFollower(Checker& checker, std::filesystem::path file);

    /// Replays what is new, and returns whether the report may have changed. What is left when it is stopped is
    /// replayed next time. A file that cannot be read becomes a problem in the report.
    bool update(const std::stop_token& stop = {}, const Progress& progress = {});
    /// As TraceCheck::report: the caller sums the reports and concludes them.
    rules::Report report();

private:
    /// Returns false if the replay has to start afresh.
    bool readOnPlain(const std::stop_token& stop, const Progress& progress);
    /// Returns whether anything was left.
    bool readOnCompressed(const std::stop_token& stop, const Progress& progress);
    void restart();

    Checker& checker_;
    base::GrowingFile file_;
    std::unique_ptr<TraceCheck> check_;
    std::optional<base::FileStamp> stamp_;
    std::optional<adapters::RecordStream> stream_; ///< Of a compressed file, until its end.
    bool isCompressed_ = false, isTooShortToTell_ = false;
    std::string failure_;
};

} // namespace dpucheck::check
