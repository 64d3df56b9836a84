#pragma once

#include "adapters/trace/host_notes.h"

#include <map>
#include <mutex>

namespace dpucheck::live {

/// The compressed copies of a run's traces. They have hidden names until `publish`, and without it they are removed.
class KeptTraces {
public:
    /// For one thread at a time.
    class Copy {
    public:
        Copy(const KeptTraces& kept, const std::string& traceName);
        /// Makes the file of the host's notes.
        adapters::TraceWriter& notes();

        const std::string name; ///< Without `.zst`.
        adapters::TraceWriter trace;

    private:
        friend KeptTraces;
        adapters::TraceWriter notes_;
        bool hasNotes_ = false;
    };

    /// Makes the folder. Throws Error if it cannot be written.
    explicit KeptTraces(std::filesystem::path folder);
    ~KeptTraces();

    /// It gets another name if that is taken, as when both simulators run. Thread-safe.
    Copy& add(std::string name);
    /// Replaces the traces in the folder with these, if there are any. Throws Error.
    void publish();

private:
    std::filesystem::path draftOf(const std::string& name) const;

    std::filesystem::path folder_;
    std::mutex mutex_;
    std::map<std::string, Copy> copies_; ///< By the final name of the trace.
};

} // namespace dpucheck::live
