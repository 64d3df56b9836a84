#pragma once

// `run.json`, which docs/running.md describes.

#include "rules/findings/report.h"

#include <filesystem>

namespace dpucheck::adapters {

constexpr std::string_view kRunRecordName = "run.json";
/// Beside it, with the executables and sources, compressed and named by their digests.
constexpr std::string_view kRunFilesName = "run-files";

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

        bool operator==(const Trace&) const = default;
    };
    struct File {
        std::string recorded; ///< As a trace or the debug information has it.
        std::string name;     ///< As in a report.
        std::string kept;     ///< In `kRunFilesName`.

        bool operator==(const File&) const = default;
    };
    /// What the folder holds.
    struct Contents {
        std::string project; ///< What names are relative to, from the record's folder.
        std::vector<Trace> traces;
        std::vector<File> programs, sources;
        /// Stands in for the traces from the first record until they are in place.
        std::optional<rules::Report> found;
        bool isOfEarlierRun = false; ///< This one has used no DPU so far, or could not keep its traces.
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
};

std::string textOf(const RunRecord& record);

/// Nothing if the folder has no such file, or one of another program's. Throws Error.
std::optional<RunRecord> readRunRecord(const std::filesystem::path& folder);

/// A run holds a lock on this file while it lives.
std::filesystem::path runLockIn(const std::filesystem::path& folder);
bool isRunAlive(const std::filesystem::path& folder);

std::string keptNameOf(std::string_view bytes);
/// Returns that name. Throws Error.
std::string keepFile(const std::filesystem::path& folder, std::string_view bytes);
/// Throws Error.
std::string readKeptFile(const std::filesystem::path& folder, const std::string& kept);

} // namespace dpucheck::adapters
