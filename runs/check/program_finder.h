#pragma once

#include "adapters/trace/trace_decoder.h"
#include "check/check.h"
#include "check/executable.h"
#include "check/kept_run.h"
#include "check/recent_loads.h"

#include <map>
#include <mutex>
#include <variant>

namespace dpucheck::check {

/// Finds the executable whose code a trace loaded. Reads each file once. Thread-safe.
class ProgramFinder {
public:
    /// A problem's file is left empty.
    using Result = std::variant<const Executable*, rules::Problem>;

    ProgramFinder(const std::shared_ptr<const rules::Config>& config, const CheckOptions& options);

    const adapters::ProjectFiles& project() const { return project_; }
    const adapters::SourceTree& sources() const { return tree_; }
    NearestConfigs& configs() { return configs_; }
    RecentLoads& loads() { return loads_; }
    /// These two are as on Checker.
    void offer(const std::string& path, std::string bytes);
    std::vector<std::filesystem::path> likelyPrograms();
    void keepWith(InputKeeper* keeper) { keeper_ = keeper; }

    /// The run in whose folder a trace or a record is, read once. Null if it has no record.
    std::shared_ptr<const KeptRun> runOf(const std::filesystem::path& file);
    Result find(const std::filesystem::path& trace, const adapters::LoadedCode& code);
    /// About the programs that the options name, and the sources and configs of all that were used.
    std::vector<rules::Problem> problems();
    std::vector<std::filesystem::path> watched() const;
    /// Those of the executables that were used.
    adapters::KeptSources userFiles() const;

private:
    using Paths = std::vector<std::filesystem::path>;
    struct File {
        std::vector<std::uint64_t> code; ///< Empty if it is no DPU executable.
        std::string error;
        std::unique_ptr<Executable> executable;
        bool watched = false;
        // These three are for a copy that was offered or kept.
        std::filesystem::path original;
        std::optional<std::string> bytes; ///< Until they are read.
        std::shared_ptr<const adapters::KeptSources> sources;
    };

    Result search(const std::filesystem::path& folder, const KeptRun* run, const adapters::LoadedCode& code);
    const Executable* firstMatch(Paths candidates, const std::filesystem::path& folder,
                                 const adapters::LoadedCode& code);
    const Executable* amongKept(const KeptRun& run, const adapters::LoadedCode& code);
    /// Returns its key in `files_`. No file stays open for it, since there may be thousands.
    std::filesystem::path addCopy(std::string bytes, std::filesystem::path original,
                                  std::shared_ptr<const adapters::KeptSources> sources);
    void read(const std::filesystem::path& path, File& file, const std::string& recorded);
    rules::Problem explain(const Paths& expected, const adapters::LoadedCode& code);
    std::filesystem::path mapped(const std::string& recorded) const;
    File& fileAt(const std::filesystem::path& path);

    Paths named_;
    Paths configured_;
    const adapters::ProjectFiles& project_;
    adapters::SourceTree tree_;
    NearestConfigs configs_;

    mutable std::mutex mutex_;
    std::map<std::filesystem::path, File> files_;
    std::map<std::string, Paths> offered_; ///< By the host's path, the latest first.
    InputKeeper* keeper_ = nullptr;
    std::map<std::filesystem::path, std::shared_ptr<const KeptRun>> runs_;
    std::map<const adapters::RunRecord::File*, std::filesystem::path> unpacked_;
    /// By the trace's folder, its run, the recorded path and the code.
    std::map<std::tuple<std::filesystem::path, const KeptRun*, std::string, std::vector<std::uint64_t>>, Result>
        results_;
    RecentLoads loads_;
};

} // namespace dpucheck::check
