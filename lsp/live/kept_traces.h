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

    using HostSourceKeeper = std::function<void(const rules::HostLine&)>;

    KeptTraces(std::filesystem::path folder, HostSourceKeeper keeper)
        : keepHostSource(std::move(keeper)), folder_(std::move(folder)) {}
    ~KeptTraces();

    /// It gets another name if that is taken, as when both simulators run. Thread-safe.
    Copy& add(std::string name);
    bool empty() const { return copies_.empty(); }
    /// Writes what is left. Throws Error.
    void close();
    /// Gives them their names, and returns those. Throws filesystem_error.
    std::vector<std::filesystem::path> publish();

    const HostSourceKeeper keepHostSource;

private:
    std::filesystem::path draftOf(const std::string& name) const;

    std::filesystem::path folder_;
    bool hasMadeFolder_ = false;
    std::mutex mutex_;
    std::map<std::string, Copy> copies_; ///< By the final name of the trace.
};

/// All but those to `keep`. With `prune`, a folder that is left empty goes too. Throws filesystem_error.
void removeTracesIn(const std::filesystem::path& folder, const std::set<std::filesystem::path>& keep, bool prune);

} // namespace dpucheck::live
