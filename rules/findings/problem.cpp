#include "rules/findings/problem.h"

#include "base/text.h"
#include "rules/config/config.h"
#include "rules/findings/finding.h"

namespace dpucheck::rules {

std::string Problem::place() const {
    return lineInFile == 0 ? file : base::concat(file, ':', lineInFile);
}

std::string Problem::line() const {
    return file.empty() ? message : base::concat(place(), ": ", message);
}

std::string Problem::lineInEditor() const {
    return inEditor.empty() ? line() : Problem{kind, file, inEditor, cause, lineInFile}.line();
}

Severity Problem::severity() const {
    return kind != Kind::Note ? Severity::Error : cause == Cause::ConfigWarning ? Severity::Warning : Severity::Info;
}

std::string_view Problem::title() const {
    return severity() == Severity::Info ? "note" : nameOf(severity());
}

bool Problem::isAboutHost() const {
    constexpr std::array kCauses{Cause::HostFailed,     Cause::TimedOut,    Cause::LeftProcesses,
                                 Cause::StoppedOnError, Cause::Interrupted, Cause::UncoveredImport,
                                 Cause::NoSchedules,    Cause::RunUnderWay, Cause::RunDied,
                                 Cause::LostTrace,      Cause::QueuedCalls};
    return std::ranges::count(kCauses, cause) != 0;
}

namespace problem {

Problem advised(Problem problem, std::string_view advice, std::string_view adviceInEditor) {
    problem.inEditor = base::concat(problem.message, "; ", adviceInEditor);
    problem.message += base::concat("; ", advice);
    return problem;
}

namespace {

using Kind = Problem::Kind;
using Cause = Problem::Cause;

std::string_view phraseOf(Cut where) {
    switch (where) {
    case Cut::InRecord: return "in the middle of a record";
    case Cut::InHeader: return "in its header";
    case Cut::InSetUp: return "while the host is setting up the DPU";
    case Cut::InRun: break;
    }
    return "in mid-run";
}

} // namespace

Problem configMistake(std::string file, std::uint32_t line, std::string_view mistake) {
    return {Kind::Unchecked, std::move(file), base::concat(line != 0 ? base::concat("line ", line, ": ") : "", mistake),
            Cause::ConfigMistake};
}

Problem noTraceFound(std::string folder) {
    return {Kind::Unchecked, std::move(folder), base::concat("no trace found; ", kHowToRecord), Cause::NoTrace};
}

Problem configWarning(std::string file, std::uint32_t line, std::string warning) {
    return {Kind::Note, std::move(file), std::move(warning), Cause::ConfigWarning, line};
}

Problem nameWithoutTrace(std::string name, std::string_view origin, bool exists) {
    return advised({Kind::Unchecked, std::move(name),
                    base::concat(exists ? "no trace there" : "no such file or folder",
                                 origin.empty() ? "" : base::concat(" (from ", origin, ')')),
                    Cause::NoTrace},
                   kHowToRecord, "correct the name, or record a trace there");
}

Problem unreadableFolder(std::string folder, std::string_view error) {
    return {Kind::Unchecked, std::move(folder),
            base::concat("cannot be read, and may hold traces: ", error,
                         "; make it readable, or name the folders to check, as under `traces` in ", kConfigFileName),
            Cause::UnreadableFolder};
}

Problem projectTooLarge(std::string folder) {
    return {Kind::Unchecked, std::move(folder),
            base::concat("too large to search for traces; name the folders to check, as under `traces` in ",
                         kConfigFileName),
            Cause::UnreadableFolder};
}

Problem traceNeverAppeared(std::string trace) {
    return {Kind::Unchecked, std::move(trace), "it never appeared, so nothing was checked", Cause::NoTrace};
}

Problem emptyTrace(std::string trace) {
    return advised({Kind::Unfinished, std::move(trace), "the trace is empty", Cause::EmptyTrace}, kHowToRecord,
                   "run the program again");
}

Problem cutTrace(std::string trace, Cut where, std::uint64_t records) {
    return {Kind::Unfinished, std::move(trace),
            base::concat("the trace stops ", phraseOf(where), ", after ", base::counted(records, "record"),
                         "; the host is still running, was stopped, freed the DPU while it ran, or could not write it "
                         "all. Let it finish, or record the trace again"),
            Cause::CutTrace};
}

Problem unusableTrace(std::string trace, std::string error) {
    return {Kind::Unchecked, std::move(trace), std::move(error), Cause::UnusableTrace};
}

Problem reallocated(std::string trace, std::uint64_t record) {
    return {Kind::Unchecked, std::move(trace),
            base::concat("record ", record,
                         ": the DPU is allocated again in mid-run; let the host wait for each launch to end before it "
                         "frees the DPU"),
            Cause::Reallocated};
}

Problem nothingRan(std::string trace) {
    return {Kind::Unchecked, std::move(trace),
            "no program ran, so nothing was checked; record a run in which the host loads and launches a DPU program",
            Cause::NothingRan};
}

Problem stoppedInTrace(std::string trace, Kind kind) {
    return {kind, std::move(trace), "the check was stopped before the end of the trace", Cause::Stopped};
}

Problem stoppedBetweenTraces() {
    return {Kind::Unchecked, "", "the check was stopped before the last trace", Cause::Stopped};
}

Problem stoppedAtLimit(std::string trace, std::uint64_t instructions) {
    return advised({Kind::Unchecked, std::move(trace),
                    base::concat("stopped at the limit of ", base::counted(instructions, "instruction")),
                    Cause::Stopped},
                   "raise --max-instructions, or give the program less input",
                   "raise the setting dpucheck.run.maxInstructions, or give the program less input");
}

Problem deadlockHoldsRun(std::string trace) {
    return {Kind::Note, std::move(trace),
            "this DPU's deadlock or endless loop keeps the run from ending, so the other DPUs are checked as far as "
            "they got",
            Cause::Deadlock};
}

Problem wildJumpEndsRun(std::string trace) {
    return {Kind::Note, std::move(trace),
            "this DPU has left its program, which ends the run, so the other DPUs are checked as far as they got",
            Cause::LostTrack};
}

Problem programWithoutCode() {
    return {Kind::Unchecked, "", "a program is loaded that has no code; the trace is damaged, so record it again",
            Cause::UnusableTrace};
}

Problem missingProgram(std::string_view recorded) {
    return advised(
        {Kind::Unchecked, "",
         base::concat("cannot find the program ", recorded.empty() ? "that was loaded from memory" : recorded,
                      ": no executable beside the trace or in the project has its code"),
         Cause::MissingProgram},
        base::concat("name it with --program, or under `programs` in ", kConfigFileName),
        base::concat("name it under `programs` in ", kConfigFileName));
}

Problem unusableProgram(std::string_view program, std::string_view error) {
    return {Kind::Unchecked, "", base::concat("cannot use its program ", program, ": ", error), Cause::UnusableProgram};
}

Problem traceOfOtherBuild(std::string_view program) {
    return advised(
        {Kind::StaleProgram, "",
         base::concat("the code in the trace is not that of ", program, ", which was rebuilt or is another build"),
         Cause::OtherBuild},
        "run the program again to record a new trace, or name the executable that ran with --program",
        "run the program again, or delete the trace");
}

Problem unusableNamedProgram(std::string program, std::string error) {
    return {Kind::Unchecked, std::move(program), std::move(error), Cause::UnusableProgram};
}

Problem namedProgramNeverRan(std::string program) {
    return {Kind::StaleProgram, std::move(program),
            "no trace has the code of this executable, so it was rebuilt or is another program; run it to record a new "
            "trace, or leave out --program",
            Cause::OtherBuild};
}

Problem staleTracesSetAside(std::size_t count, const Problem& first) {
    return {Kind::StaleProgram, "",
            base::concat("Set aside ", base::counted(count, "trace"), " of an older build. ", first.lineInEditor()),
            Cause::OtherBuild};
}

Problem inlinedAllocator(std::string program, std::string_view function) {
    return {Kind::Note, std::move(program),
            base::concat('`', function,
                         "` under `allocators` was inlined, so those calls are not followed; declare it `__noinline`"),
            Cause::ConfigWarning};
}

Problem noDebugInfo(std::string program) {
    return {Kind::Note, std::move(program),
            "no debug information, so findings have a function and an address only, and some checks are left out; "
            "compile with -g",
            Cause::NoDebugInfo};
}

Problem damagedDebugInfo(std::string program, std::string_view error) {
    return {Kind::Unchecked, std::move(program),
            base::concat("its debug information is damaged (", error,
                         "), so bugs in local variables can be missed; build or copy it again"),
            Cause::DamagedDebugInfo};
}

Problem editedSinceRun(std::string source) {
    return {Kind::Note, std::move(source),
            "edited since the program was built; findings are shown on the text that ran", Cause::EditedSource};
}

Problem missingSource(std::string source) {
    return advised({Kind::Note, std::move(source),
                    "this source file was not found under the project, so its lines cannot be shown",
                    Cause::MissingSource},
                   "run the check from the folder that holds it, or give --path-map FROM=TO",
                   base::concat("open the folder that holds it, or add a `path-map` to ", kConfigFileName));
}

Problem editedSource(std::string source, std::string_view misfit) {
    return {Kind::Note, std::move(source),
            base::concat("this source file was edited after the program was built (", misfit,
                         "), so findings may be on the wrong lines; rebuild and run the program again"),
            Cause::EditedSource};
}

Problem unjudgedWithoutSource(std::string source, std::string_view misfit) {
    constexpr std::string_view kLoss = ", so some of its array accesses, races or DMA lengths could not be judged";
    if (!misfit.empty())
        return {Kind::Unchecked, std::move(source),
                base::concat("this source file was edited after the program was built (", misfit, ')', kLoss,
                             "; rebuild and run the program again"),
                Cause::EditedSource};
    return advised({Kind::Unchecked, std::move(source),
                    base::concat("this source file was not found under the project", kLoss), Cause::MissingSource},
                   "run the check from the folder that holds it, or give --path-map FROM=TO",
                   base::concat("open the folder that holds it, or add a `path-map` to ", kConfigFileName));
}

Problem sourceLeftOutOfCoverage(std::string source) {
    return {Kind::Note, std::move(source),
            "left out of the coverage, since genhtml could not open it; if it has moved, use --path-map",
            Cause::MissingSource};
}

Problem emptyCoverage(std::string file) {
    return {Kind::Note, std::move(file), "empty, since no program has line numbers; compile with -g",
            Cause::NoDebugInfo};
}

Problem shardWithoutStats(std::string report) {
    return {Kind::Unchecked, std::move(report), "this report has no `stats`; check each shard with --stats",
            Cause::NoStats};
}

Problem noShardHasTrace() {
    return {Kind::Unchecked, "", "no report holds a checked trace; name the report of every shard", Cause::NoTrace};
}

} // namespace problem
} // namespace dpucheck::rules
