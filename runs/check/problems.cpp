#include "check/problems.h"

#include "base/text.h"
#include "rules/config/config.h"
#include "rules/findings/finding.h"

namespace dpucheck::problem {
namespace {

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
    return {Problem::Kind::Unchecked, std::move(file),
            base::concat(line != 0 ? base::concat("line ", line, ": ") : "", mistake), Problem::Cause::ConfigMistake};
}

Problem configWarning(std::string file, std::uint32_t line, std::string warning) {
    return {Problem::Kind::Note, std::move(file), std::move(warning), Problem::Cause::ConfigWarning, line};
}

Problem noTraceFound(std::string folder) {
    return {Problem::Kind::Unchecked, std::move(folder), base::concat("no trace found; ", kHowToRecord),
            Problem::Cause::NoTrace};
}

Problem nameWithoutTrace(std::string name, std::string_view origin, bool exists) {
    return rules::advised({Problem::Kind::Unchecked, std::move(name),
                           base::concat(exists ? "no trace there" : "no such file or folder",
                                        origin.empty() ? "" : base::concat(" (from ", origin, ')')),
                           Problem::Cause::NoTrace},
                          kHowToRecord, "correct the name, or record a trace there");
}

Problem unreadableFolder(std::string folder, std::string_view error) {
    return {Problem::Kind::Unchecked, std::move(folder),
            base::concat("cannot be read, and may hold traces: ", error,
                         "; make it readable, or name the folders to check, as under `traces` in ",
                         rules::kConfigFileName),
            Problem::Cause::UnreadableFolder};
}

Problem projectTooLarge(std::string folder) {
    return {Problem::Kind::Unchecked, std::move(folder),
            base::concat("too large to search for traces; name the folders to check, as under `traces` in ",
                         rules::kConfigFileName),
            Problem::Cause::UnreadableFolder};
}

Problem emptyTrace(std::string trace) {
    return rules::advised(
        {Problem::Kind::Unfinished, std::move(trace), "the trace is empty", Problem::Cause::EmptyTrace}, kHowToRecord,
        "run the program again");
}

Problem cutTrace(std::string trace, Cut where, std::uint64_t records) {
    return {Problem::Kind::Unfinished, std::move(trace),
            base::concat("the trace stops ", phraseOf(where), ", after ", base::counted(records, "record"),
                         "; the host is still running, was stopped, freed the DPU while it ran, or could not write it "
                         "all. Let it finish, or record the trace again"),
            Problem::Cause::CutTrace};
}

Problem unusableTrace(std::string trace, std::string error) {
    return {Problem::Kind::Unchecked, std::move(trace), std::move(error), Problem::Cause::UnusableTrace};
}

Problem reallocated(std::string trace, std::uint64_t record) {
    return {Problem::Kind::Unchecked, std::move(trace),
            base::concat("record ", record,
                         ": the DPU is allocated again in mid-run; let the host wait for each launch to end before it "
                         "frees the DPU"),
            Problem::Cause::Reallocated};
}

Problem nothingRan(std::string trace) {
    return {Problem::Kind::Unchecked, std::move(trace),
            "no program ran, so nothing was checked; record a run in which the host loads and launches a DPU program",
            Problem::Cause::NothingRan};
}

Problem stoppedInTrace(std::string trace, Problem::Kind kind) {
    return {kind, std::move(trace), "the check was stopped before the end of the trace", Problem::Cause::Stopped};
}

Problem stoppedBetweenTraces() {
    return {Problem::Kind::Unchecked, "", "the check was stopped before the last trace", Problem::Cause::Stopped};
}

Problem stoppedAtLimit(std::string trace, std::uint64_t instructions) {
    return rules::advised({Problem::Kind::Unchecked, std::move(trace),
                           base::concat("stopped at the limit of ", base::counted(instructions, "instruction")),
                           Problem::Cause::Stopped},
                          "if it was still making progress, raise --max-instructions or give it less input",
                          "raise the setting dpucheck.run.maxInstructions, or give the program less input");
}

Problem deadlockHoldsRun(std::string trace) {
    return {Problem::Kind::Note, std::move(trace),
            "this DPU's deadlock or endless loop keeps the run from ending, so the other DPUs are checked as far as "
            "they got",
            Problem::Cause::Deadlock};
}

Problem wildJumpEndsRun(std::string trace) {
    return {Problem::Kind::Note, std::move(trace),
            "this DPU has left its program, which ends the run, so the other DPUs are checked as far as they got",
            Problem::Cause::LostTrack};
}

Problem unusableRecord(std::string record, std::string_view error) {
    return {Problem::Kind::Unchecked, std::move(record),
            base::concat("cannot use the record of the run: ", error,
                         "; delete its folder and run the program again, or delete the record to check the traces "
                         "alone"),
            Problem::Cause::UnusableRecord};
}

Problem runUnderWay(std::string host) {
    return {Problem::Kind::Unchecked, std::move(host), "the run is still under way; check it when it has ended",
            Problem::Cause::RunUnderWay};
}

Problem runDied(std::string host) {
    return {Problem::Kind::Unchecked, std::move(host),
            "the run was killed before its end, so only a part of it was checked; run the program again",
            Problem::Cause::RunDied};
}

Problem fileNotAsKept(std::string file, bool exists) {
    return {Problem::Kind::Unchecked, std::move(file),
            base::concat(exists ? "it is not the file that the run kept" : "the run kept this file, but it is missing",
                         "; run the program again, or delete run.json to check the traces as they are"),
            Problem::Cause::UnusableRecord};
}

Problem tracesOfEarlierRun(std::string host) {
    return {Problem::Kind::Note, std::move(host), "this run kept no trace, so the traces are those of an earlier one",
            Problem::Cause::LostTrace};
}

Problem keptInPart(std::string record, std::uint64_t limit, bool wasChecked) {
    return {wasChecked ? Problem::Kind::Note : Problem::Kind::Unchecked, std::move(record),
            base::concat("keeping the run stopped at the limit of ", base::sizeInWords(limit),
                         wasChecked ? "; the check went on, but the debugger has only the part before"
                                    : ", so the rest of it cannot be looked at again",
                         "; raise --keep-limit, or run on less input"),
            Problem::Cause::KeptInPart};
}

Problem laterRunLeftNoRecord(std::string record) {
    return {Problem::Kind::Unchecked, std::move(record),
            "the last run could not start or write its record, so this is of an earlier one; see that run's output, "
            "and run the program again",
            Problem::Cause::UnusableRecord};
}

Problem programWithoutCode() {
    return {Problem::Kind::Unchecked, "",
            "a program is loaded that has no code; the trace is damaged, so record it again",
            Problem::Cause::UnusableTrace};
}

Problem missingProgram(std::string_view recorded) {
    return rules::advised(
        {Problem::Kind::Unchecked, "",
         base::concat("cannot find the program ", recorded.empty() ? "that was loaded from memory" : recorded,
                      ": no executable beside the trace or in the project has its code"),
         Problem::Cause::MissingProgram},
        base::concat("name it with --program, or under `programs` in ", rules::kConfigFileName),
        base::concat("name it under `programs` in ", rules::kConfigFileName));
}

Problem unusableProgram(std::string_view program, std::string_view error) {
    return {Problem::Kind::Unchecked, "", base::concat("cannot use its program ", program, ": ", error),
            Problem::Cause::UnusableProgram};
}

Problem traceOfOtherBuild(std::string_view program) {
    return rules::advised(
        {Problem::Kind::StaleProgram, "",
         base::concat("the code in the trace is not that of ", program, ", which was rebuilt or is another build"),
         Problem::Cause::OtherBuild},
        "run the program again to record a new trace, or name the executable that ran with --program",
        "run the program again, or delete the trace");
}

Problem unusableNamedProgram(std::string program, std::string error) {
    return {Problem::Kind::Unchecked, std::move(program), std::move(error), Problem::Cause::UnusableProgram};
}

Problem namedProgramNeverRan(std::string program) {
    return {Problem::Kind::StaleProgram, std::move(program),
            "no trace has the code of this executable, so it was rebuilt or is another program; run it to record a new "
            "trace, or leave out --program",
            Problem::Cause::OtherBuild};
}

Problem inlinedAllocator(std::string program, std::string_view function) {
    return {Problem::Kind::Note, std::move(program),
            base::concat('`', function,
                         "` under `allocators` was inlined, so those calls are not followed; declare it `__noinline`"),
            Problem::Cause::ConfigWarning};
}

Problem noDebugInfo(std::string program) {
    return {Problem::Kind::Note, std::move(program),
            "no debug information, so findings have a function and an address only, and some checks are left out; "
            "compile with -g",
            Problem::Cause::NoDebugInfo};
}

Problem damagedDebugInfo(std::string program, std::string_view error) {
    return {Problem::Kind::Unchecked, std::move(program),
            base::concat("its debug information is damaged (", error,
                         "), so bugs in local variables can be missed; build or copy it again"),
            Problem::Cause::DamagedDebugInfo};
}

} // namespace dpucheck::problem
