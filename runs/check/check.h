#pragma once

// The one pipeline from traces to a report. The command line and the language server both use it.

#include "adapters/baseline.h"
#include "adapters/source/files/source_tree.h"
#include "adapters/trace/host_notes.h"
#include "base/error.h"
#include "check/find_traces.h"
#include "check/trace_names.h"
#include "engine/machine.h"
#include "rules/config/config.h"
#include "rules/findings/report.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <stop_token>

namespace dpucheck::check {

struct CheckOptions {
    std::shared_ptr<const adapters::ProjectFiles> project;
    std::shared_ptr<adapters::SourceCache> sources; ///< May be null.
    std::vector<std::filesystem::path> programs;    ///< Tried before those of the config.
    rules::PathMap pathMap;
    bool usesNearestConfig = false; ///< A subproject's own config judges its programs.
    bool verify = false;
    bool profile = false;  ///< Fill Report::profile.
    bool advises = false;  ///< Keep the findings of the rules that are advice.
    bool timeline = false; ///< Fill RunTime::timeline.
    unsigned history = 0;  ///< How many source lines to show before each finding.
    engine::ReplayOptions::Contents contents = engine::ReplayOptions::Contents::None;
    unsigned jobs = 1;
    std::uint64_t maxInstructions = 0; ///< For each DPU; 0 is no limit.
    adapters::Baseline baseline;

    /// Drops advice that is not wanted, and silences what the baseline accepts.
    void sift(std::vector<rules::Finding>& findings) const;
};

struct Executable;
class HostCheck;
class KeptRun;

/// Is told of each executable as it is first used. Thread-safe.
class InputKeeper {
public:
    virtual ~InputKeeper() = default;

    /// The sources that an earlier run has kept of the very same executable, or null.
    virtual std::shared_ptr<const adapters::KeptSources> recall(std::string_view executable) = 0;
    virtual void keepProgram(const std::string& recorded, const std::string& name, std::string_view bytes,
                             const adapters::KeptSources& sources) = 0;
};

/// The check of one trace, whose bytes may arrive bit by bit. Bad input becomes a problem in its report.
class TraceCheck {
public:
    /// What the bytes so far mean for the host that is writing them.
    enum class Standing : std::uint8_t {
        Sound,
        Aborted,   ///< The last launch ended in a fault, or with its tasklets asleep.
        Spinning,  ///< The launch is deadlocked, and never returns.
        Lost,      ///< Control has left the program, so the launch cannot be followed.
        OverLimit, ///< The check ended at `maxInstructions`.
    };

    struct Progress {
        std::uint64_t instructions = 0;
        std::uint32_t launch = 0;
        std::size_t hits = 0; ///< Grows whenever `findings` may have gained one.
    };

    virtual ~TraceCheck() = default;
    /// Takes uncompressed bytes, cut anywhere.
    virtual void feed(std::span<const std::byte> bytes) = 0;
    /// Takes notes in order, each no later than the record that it comes before.
    virtual void note(adapters::HostNote note) = 0;
    virtual Progress progress() const = 0;
    /// Those so far that are not silenced.
    virtual std::vector<rules::Finding> findings() const = 0;
    /// The report if the trace ended here. More bytes may follow.
    virtual rules::Report report() = 0;
    virtual Standing standing() const = 0;
};

/// Holds what the checks of one run share: rules, executables and sources, each read once. Thread-safe.
class Checker {
public:
    /// Bytes of the trace files, as stored.
    using Progress = std::function<void(std::uint64_t done, std::uint64_t total)>;

    Checker(std::shared_ptr<const rules::Config> config, CheckOptions options);
    ~Checker();

    /// `trace` names the DPU, and says where to look for the program.
    std::unique_ptr<TraceCheck> start(const std::filesystem::path& trace);
    std::unique_ptr<HostCheck> startHost();
    /// Checks whole files on up to `jobs` threads. The report of a stopped check is incomplete.
    rules::Report check(const TraceList& list, const std::stop_token& stop = {}, const Progress& progress = {});
    /// Makes the sum of the reports of single traces into that of a run. `check` ends with it.
    void conclude(rules::Report& report);
    /// About the executables and sources that were used.
    std::vector<rules::Problem> problemsOfInputs() const;
    /// KeptRun::ownReport, with the findings on its host unless its kept report stands for those.
    rules::Report reportOf(const KeptRun& run, bool hasKeptReport = false) const;
    /// As on KeptRun.
    std::optional<rules::Report> keptReportOf(const KeptRun& run) const;
    /// The project's, if no other has judged anything; else null.
    const rules::Config* onlyConfig() const;

    const adapters::ProjectFiles& project() const;
    /// `keeper` may be null.
    void keepInputsWith(InputKeeper* keeper);
    /// A copy of the executable that a host has loaded from `path`, or with an empty one from memory.
    void offerProgram(const std::string& path, std::string bytes);
    /// What the check of a live DPU has found for that program; null if it has found none.
    const Executable* executableOf(const std::string& path, std::vector<std::uint64_t> words);
    const CheckOptions& options() const;
    /// The files that the options or the config name as programs, else the DPU executables in the project.
    std::vector<std::filesystem::path> likelyPrograms() const;
    rules::Location locate(const rules::HostLine& line) const;
    /// The executables that were read or looked for in vain; a change to one outdates the report.
    std::vector<std::filesystem::path> executables() const;
    /// The sources as they ran, by their names in a report. `run` may be null.
    std::map<std::string, std::shared_ptr<const std::string>> sourceTexts(const KeptRun* run) const;
    /// False once the config of a subproject that was used has changed, or has come or gone.
    bool areConfigsCurrent() const;

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace dpucheck::check
