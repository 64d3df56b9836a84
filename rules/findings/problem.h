#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

namespace dpucheck::rules {

enum class Severity : std::uint8_t;

/// A remark about the input, as opposed to a finding about the program. Code goes by its kind and cause; the
/// layer that meets it words it, in a file problems.h.
struct Problem {
    enum class Kind : std::uint8_t {
        Note,         ///< Everything was checked all the same: no `-g`, an edited source.
        Unchecked,    ///< A damaged or missing trace, a missing program, a failed host.
        Unfinished,   ///< The trace stops in mid-run or mid-record; it may still be growing.
        StaleProgram, ///< The trace is of another build of the program.
    };
    enum class Cause : std::uint8_t {
        Other, ///< Only the message tells, as for an Error.
        ConfigMistake,
        NoTrace,
        EmptyTrace,
        CutTrace,
        UnusableTrace,
        Reallocated,
        NothingRan,
        Stopped,
        Deadlock,
        HostFailed,
        TimedOut,
        LeftProcesses,
        MissingProgram,
        UnusableProgram,
        OtherBuild,
        NoDebugInfo,
        MissingSource,
        EditedSource,
        NoStats,
        LostTrack,
        StoppedOnError,
        Interrupted,
        RefusedCall,
        UncoveredImport,
        NoSchedules,
        ConfigWarning,
        UnusableRecord,
        RunUnderWay,
        RunDied,
        UnreadableFolder,
        DamagedDebugInfo,
        LostTrace,
        QueuedCalls,
        KeptInPart,
    };

    Kind kind = Kind::Unchecked;
    std::string file;
    std::string message; ///< The cause, and what to do.
    Cause cause = Cause::Other;
    std::uint32_t lineInFile = 0; ///< 0 for the file as a whole.
    std::string inEditor;         ///< The message for those who have no command line, if it differs.

    Severity severity() const;
    /// "note", "warning" or "error".
    std::string_view title() const;
    /// Whether `file` is the host's command.
    bool isAboutHost() const;
    /// Whether `file` is a source that is missing or edited.
    bool isAboutSource() const { return cause == Cause::MissingSource || cause == Cause::EditedSource; }

    /// The file, with the line if there is one.
    std::string place() const;
    /// The message after the file, if there is one.
    std::string line() const;
    std::string lineInEditor() const;

    /// Without the cause, which a stored report may lack.
    auto operator<=>(const Problem& other) const {
        return std::tie(kind, file, lineInFile, message) <=>
               std::tie(other.kind, other.file, other.lineInFile, other.message);
    }
    bool operator==(const Problem& other) const { return std::is_eq(*this <=> other); }
};

constexpr std::array<std::string_view, 4> kProblemKindNames = {"note", "unchecked", "unfinished", "stale-program"};
constexpr auto kProblemCauseNames = std::to_array<std::string_view>({"other",
                                                                     "config-mistake",
                                                                     "no-trace",
                                                                     "empty-trace",
                                                                     "cut-trace",
                                                                     "unusable-trace",
                                                                     "reallocated",
                                                                     "nothing-ran",
                                                                     "stopped",
                                                                     "deadlock",
                                                                     "host-failed",
                                                                     "timed-out",
                                                                     "left-processes",
                                                                     "missing-program",
                                                                     "unusable-program",
                                                                     "other-build",
                                                                     "no-debug-info",
                                                                     "missing-source",
                                                                     "edited-source",
                                                                     "no-stats",
                                                                     "lost-track",
                                                                     "stopped-on-error",
                                                                     "interrupted",
                                                                     "refused-call",
                                                                     "uncovered-import",
                                                                     "no-schedules",
                                                                     "config-warning",
                                                                     "unusable-record",
                                                                     "run-under-way",
                                                                     "run-died",
                                                                     "unreadable-folder",
                                                                     "damaged-debug-info",
                                                                     "lost-trace",
                                                                     "queued-calls",
                                                                     "kept-in-part"});
static_assert(kProblemCauseNames.size() == static_cast<std::size_t>(Problem::Cause::KeptInPart) + 1);

/// Ends the message with what to do, on the command line and in an editor.
Problem advised(Problem problem, std::string_view advice, std::string_view adviceInEditor);

} // namespace dpucheck::rules
