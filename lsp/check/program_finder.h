#pragma once

#include "adapters/source/program_sources.h"
#include "adapters/trace/trace_decoder.h"
#include "check/check.h"

#include <map>
#include <mutex>
#include <variant>

namespace dpucheck::check {

/// A program with its sources.
struct Executable {
    Executable(const adapters::SourceTree& tree, const std::filesystem::path& contents, std::filesystem::path file);

    std::filesystem::path path;
    std::unique_ptr<const engine::Program> program;
    adapters::ProgramSources sources;
};

/// Finds the executable whose code a trace loaded. Reads each file once. Thread-safe.
class ProgramFinder {
public:
    /// A problem's file is left empty.
    using Result = std::variant<const Executable*, rules::Problem>;

    ProgramFinder(const rules::Config& config, const CheckOptions& options);

    const adapters::ProjectFiles& project() const { return project_; }
    const adapters::SourceTree& sources() const { return tree_; }
    /// These two are as on Checker.
    void offer(const std::string& path, base::MemoryFile copy);
    std::vector<std::filesystem::path> likelyPrograms();
    Result find(const std::filesystem::path& trace, const adapters::LoadedCode& code);
    /// About the programs that the options name, and the sources of all that were used.
    std::vector<rules::Problem> problems();
    std::vector<std::filesystem::path> watched() const;

private:
    using Paths = std::vector<std::filesystem::path>;
    struct File {
        std::vector<std::uint64_t> code; ///< Empty if it is no DPU executable.
        std::string error;
        std::unique_ptr<Executable> executable;
        bool watched = false;
        std::filesystem::path original; ///< Of a copy that was offered.
    };

    Result search(const std::filesystem::path& folder, const adapters::LoadedCode& code);
    const Executable* firstMatch(Paths candidates, const std::filesystem::path& folder,
                                 const adapters::LoadedCode& code);
    rules::Problem explain(const Paths& expected, const adapters::LoadedCode& code);
    std::filesystem::path mapped(const std::string& recorded) const;
    File& fileAt(const std::filesystem::path& path);

    Paths named_;
    Paths configured_;
    adapters::ProjectFiles project_;
    adapters::SourceTree tree_;

    mutable std::mutex mutex_;
    std::map<std::filesystem::path, File> files_;
    std::vector<std::pair<std::string, base::MemoryFile>> offered_;
    /// By the trace's folder, the recorded path and the code.
    std::map<std::tuple<std::filesystem::path, std::string, std::vector<std::uint64_t>>, Result> results_;
};

} // namespace dpucheck::check
