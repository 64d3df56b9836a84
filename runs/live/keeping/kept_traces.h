#pragma once

#include "adapters/trace/host_notes.h"
#include "live/keeping/kept_folder.h"

#include <map>

namespace dpucheck::live {

/// The compressed copies of the traces and the host's calls of one schedule. They are drafts until `publish`, and
/// without it they are removed. Throws Error.
class KeptTraces {
public:
    /// A file that is being written. For one thread at a time.
    class Draft {
    public:
        /// `file` is its name to be, relative to the folder.
        Draft(KeptFolder& folder, std::string file);
        Draft(const Draft&) = delete;
        Draft& operator=(const Draft&) = delete;
        ~Draft();

        /// From now on there is such a file.
        adapters::TraceWriter& writer();

    private:
        friend KeptTraces;
        std::string file_;
        std::filesystem::path draft_;
        adapters::TraceWriter writer_;
        bool isUsed_ = false;
    };
    struct Copy {
        Copy(KeptFolder& folder, const std::filesystem::path& subfolder, const std::string& traceName);

        const std::string name; ///< Without `.zst`.
        Draft trace, notes;
    };

    using HostSourceKeeper = std::function<void(const rules::HostLine&)>;

    /// `subfolder` is empty for the run's own schedule.
    KeptTraces(KeptFolder& folder, std::filesystem::path subfolder, HostSourceKeeper keeper);

    /// It gets another name if that is taken, as when both simulators run. Thread-safe.
    Copy& add(std::string name);
    Draft& calls() { return calls_; }
    bool empty() const { return copies_.empty(); }
    /// Writes what is left.
    void close();
    /// Makes sure that their names are ours.
    void claimNames();
    /// Gives them their names, and lists them in `contents`.
    void publish(adapters::RunRecord::Contents& contents, std::optional<std::uint64_t> seed, bool hostFails);

    void keepHostSources(const engine::HostStack& stack) const { std::ranges::for_each(stack.frames, keepHostSource_); }

private:
    std::vector<Draft*> usedDrafts();

    HostSourceKeeper keepHostSource_;
    KeptFolder& folder_;
    std::filesystem::path subfolder_;
    std::mutex mutex_;
    std::map<std::string, Copy> copies_;
    Draft calls_;
};

} // namespace dpucheck::live
