#pragma once

// `run.json`, which docs/kept-runs.md describes.

#include "adapters/run_files.h"
#include "rules/findings/report.h"

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

namespace dpucheck::adapters {

struct RunProgress {
    std::optional<std::uint64_t> seed; ///< Of the schedule under way.
    std::size_t dpus = 0;
    std::uint32_t launch = 0;
    std::uint64_t instructions = 0;
    std::size_t findings = 0;

    bool operator==(const RunProgress&) const = default;
};

struct RunRecord {
    enum class State : std::uint8_t { Running, Complete, Failed, Cancelled };

    struct Trace {
        std::string file; ///< Relative to the record. Those of further schedules are in folders.
        std::uint64_t bytes = 0;
        std::optional<std::uint64_t> seed;
        bool hostFails = false; ///< Under this schedule alone.
        /// Of the notes on the host beside it; 0 if it has none, and nothing if the record does not say.
        std::optional<std::uint64_t> hostBytes;

        bool operator==(const Trace&) const = default;
    };
    struct File {
        std::string recorded;                 ///< As a trace or the debug information has it.
        std::string name;                     ///< As in a report.
        std::string kept;                     ///< In `kRunFilesName`.
        std::set<std::uint32_t> changedLines; ///< As in a KeptSource.

        bool operator==(const File&) const = default;
    };
    /// The host's calls under one schedule, or the data that they sent.
    struct HostFile {
        std::string kept; ///< In `kRunFilesName`.
        std::uint64_t bytes = 0;
        std::optional<std::uint64_t> seed;

        bool operator==(const HostFile&) const = default;
    };
    struct Inputs {
        std::string project; ///< What names are relative to, from the record's folder.
        std::vector<File> programs, sources;

        bool operator==(const Inputs&) const = default;
    };
    /// The last run whose traces were all put in place.
    struct Contents : Inputs {
        std::vector<Trace> traces;
        std::vector<HostFile> calls, data;
        std::string report;             ///< In `kRunFilesName`; empty if it was not kept.
        std::uint64_t reachedLimit = 0; ///< In bytes, if the run went on beyond what was kept.

        bool operator==(const Contents&) const = default;
    };
    /// This run, for as long as it has no traces in place.
    struct Pending : Inputs {
        std::optional<rules::Report> found; ///< From its first DPU or finding on.
        std::set<std::string> files;        ///< Ours too, though no other list has them. Relative to the record.
    };

    std::vector<std::string> command;
    std::string name; ///< Of the command, in messages.
    std::string simulator;
    std::optional<std::uint64_t> seed;
    unsigned schedules = 0;
    State state = State::Running;
    std::string cause;
    RunProgress progress;
    /// Those that a check of the traces cannot find again, and as in a Report.
    std::vector<rules::Problem> problems, excused;
    Contents contents;
    bool holdsEarlierRun = false; ///< `contents` is not of this run.
    Pending pending;
    std::string token; ///< Starts the name of each draft of this run, in `kRunFilesName`.
};

std::string textOf(const RunRecord& record);

/// With their words for an editor.
nlohmann::ordered_json jsonOfProblems(const std::vector<rules::Problem>& problems);

/// Nothing if the folder has no such file, or one of another program's. Throws Error.
std::optional<RunRecord> readRunRecord(const std::filesystem::path& folder);

} // namespace dpucheck::adapters
