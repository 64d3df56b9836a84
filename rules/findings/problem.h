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
/// functions of `problem` word it.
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
                                                                     "queued-calls"});
static_assert(kProblemCauseNames.size() == static_cast<std::size_t>(Problem::Cause::QueuedCalls) + 1);

constexpr std::string_view kHowToRecord =
    "check a run with `-- ./host`, or record one on the vendor's simulator with UPMEM_TRACE_DIR set to an existing "
    "folder, and name that folder";

/// Where a trace stops that should go on.
enum class Cut : std::uint8_t { InRecord, InHeader, InSetUp, InRun };

/// Each makes a problem from its facts. Files are named as the report shows them.
namespace problem {

/// Ends the message with what to do, on the command line and in an editor.
Problem advised(Problem problem, std::string_view advice, std::string_view adviceInEditor);

/// Line 0 is the file as a whole.
Problem configMistake(std::string file, std::uint32_t line, std::string_view mistake);

Problem configWarning(std::string file, std::uint32_t line, std::string warning);

Problem noTraceFound(std::string folder);
/// `origin` says where the name is from, as in "`traces` in the config"; it is empty for an argument.
Problem nameWithoutTrace(std::string name, std::string_view origin, bool exists);
Problem unreadableFolder(std::string folder, std::string_view error);
Problem projectTooLarge(std::string folder);
Problem traceNeverAppeared(std::string trace);
Problem emptyTrace(std::string trace);
Problem cutTrace(std::string trace, Cut where, std::uint64_t records);
Problem unusableTrace(std::string trace, std::string error);
Problem reallocated(std::string trace, std::uint64_t record);
/// `trace` is empty for the run as a whole.
Problem nothingRan(std::string trace);
Problem stoppedInTrace(std::string trace, Problem::Kind kind);
Problem stoppedBetweenTraces();
Problem stoppedAtLimit(std::string trace, std::uint64_t instructions);
Problem deadlockHoldsRun(std::string trace);
Problem wildJumpEndsRun(std::string trace);

// How the run of a host ended. `failure` is as in "exited with status 3".
Problem interrupted(std::string host, int signal);
Problem stoppedOnError(std::string host);
Problem endedAtDeadlock(std::string host, bool isShown);
Problem endedAtWildJump(std::string host, bool isShown);
Problem timedOut(std::string host, double seconds, std::optional<std::uint64_t> seed);
Problem hostFailed(std::string host, std::string_view failure, std::optional<std::uint64_t> seed);
Problem hostFailureIgnored(std::string host, std::string_view failure);
Problem hostUsedNoDpu(std::string host);
Problem leftProcesses(std::string host);
Problem killedProcess(std::string host, std::string_view program);
Problem lostTrace(std::string host, std::string_view trace);
Problem failedBeforeAnyDpu(std::string command, std::string_view failure);
Problem callsLeftQueued(std::string host, std::string_view program, std::size_t calls);
Problem cannotLaunch(std::string program, std::string_view refusal);
Problem uncoveredImport(std::string host, std::string_view function, bool isForced);
Problem vendorHasOneSchedule(std::string host);
/// `evidence` is as in "it passed when that seed was run again".
Problem hostNotRepeatable(std::string host, std::uint64_t seed, std::string_view evidence);
Problem inputsDiffered(std::string host, unsigned seeds, unsigned ofSeeds);
Problem cannotStartHost(std::string host, std::string_view why);

// What the record of a run says, or fails to.
Problem unusableRecord(std::string record, std::string_view error);
Problem runUnderWay(std::string host);
Problem runDied(std::string host);
Problem endedAtFirstError(std::string host);
Problem fileNotAsKept(std::string file, bool exists);
Problem tracesOfEarlierRun(std::string host);
Problem laterRunLeftNoRecord(std::string record);

// Why a trace has no program. The caller fills in the trace.
Problem programWithoutCode();
/// `recorded` is empty for one that was loaded from memory.
Problem missingProgram(std::string_view recorded);
Problem unusableProgram(std::string_view program, std::string_view error);
Problem traceOfOtherBuild(std::string_view program);

Problem unusableNamedProgram(std::string program, std::string error);
Problem namedProgramNeverRan(std::string program);
/// `first` says why the first of them is set aside.
Problem staleTracesSetAside(std::size_t count, const Problem& first);
Problem inlinedAllocator(std::string program, std::string_view function);
Problem noDebugInfo(std::string program);
Problem damagedDebugInfo(std::string program, std::string_view error);
Problem editedSinceRun(std::string source);
Problem missingSource(std::string source);
Problem editedSource(std::string source, std::string_view misfit);
/// Code ran that only the source could judge. `misfit` is empty for a source that is missing.
Problem unjudgedWithoutSource(std::string source, std::string_view misfit);

Problem sourceLeftOutOfCoverage(std::string source);
Problem emptyCoverage(std::string file);
Problem shardWithoutStats(std::string report);
Problem noShardHasTrace();

} // namespace problem
} // namespace dpucheck::rules
