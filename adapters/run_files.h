#pragma once

// The files of a kept run, beside its record and its traces.

#include <filesystem>
#include <string>

namespace dpucheck::adapters {

constexpr std::string_view kRunRecordName = "run.json";
/// Beside it, with the executables and sources, compressed and named by their digests.
constexpr std::string_view kRunFilesName = "run-files";

/// A run holds a lock on this file while it lives.
std::filesystem::path runLockIn(const std::filesystem::path& folder);
bool isRunAlive(const std::filesystem::path& folder);

/// An empty file among the drafts of a run, by which another process says something of that run.
enum class RunMark : std::uint8_t {
    Stop,     ///< The run is asked to end.
    Outdated, ///< A later run could not start, or could not write its record.
};
std::filesystem::path draftIn(const std::filesystem::path& folder, std::string_view token, std::string_view name);
std::filesystem::path markIn(const std::filesystem::path& folder, std::string_view token, RunMark mark);
/// Follows no link. Returns whether the mark is there now.
bool setMark(const std::filesystem::path& folder, std::string_view token, RunMark mark);

/// Whether it is such as `digestOf` gives.
bool isDigest(std::string_view text);
std::string keptNameOf(std::string_view bytes);
std::filesystem::path keptFileIn(const std::filesystem::path& folder, const std::string& kept);
/// Throws Error.
std::string readKeptFile(const std::filesystem::path& folder, const std::string& kept);

} // namespace dpucheck::adapters
