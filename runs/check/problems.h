#pragma once

// Words the problems with traces, programs, configs and kept runs. Files are named as the report shows them.

#include "rules/findings/problem.h"

namespace dpucheck::problem {

using rules::Problem;

constexpr std::string_view kHowToRecord =
    "check a run with `-- ./host`, or record one on the vendor's simulator with UPMEM_TRACE_DIR set to an existing "
    "folder, and name that folder";

/// Where a trace stops that should go on.
enum class Cut : std::uint8_t { InRecord, InHeader, InSetUp, InRun };

/// Line 0 is the file as a whole.
Problem configMistake(std::string file, std::uint32_t line, std::string_view mistake);

Problem configWarning(std::string file, std::uint32_t line, std::string warning);

Problem noTraceFound(std::string folder);
/// `origin` says where the name is from, as in "`traces` in the config"; it is empty for an argument.
Problem nameWithoutTrace(std::string name, std::string_view origin, bool exists);
Problem unreadableFolder(std::string folder, std::string_view error);
Problem projectTooLarge(std::string folder);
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

// What the record of a run says, or fails to.
Problem unusableRecord(std::string record, std::string_view error);
Problem runUnderWay(std::string host);
Problem runDied(std::string host);
Problem fileNotAsKept(std::string file, bool exists);
Problem tracesOfEarlierRun(std::string host);
/// It `wasChecked` whole as it ran.
Problem keptInPart(std::string record, std::uint64_t limit, bool wasChecked);
Problem laterRunLeftNoRecord(std::string record);

// Why a trace has no program. The caller fills in the trace.
Problem programWithoutCode();
/// `recorded` is empty for one that was loaded from memory.
Problem missingProgram(std::string_view recorded);
Problem unusableProgram(std::string_view program, std::string_view error);
Problem traceOfOtherBuild(std::string_view program);

Problem unusableNamedProgram(std::string program, std::string error);
Problem namedProgramNeverRan(std::string program);
Problem inlinedAllocator(std::string program, std::string_view function);
Problem noDebugInfo(std::string program);
Problem damagedDebugInfo(std::string program, std::string_view error);

} // namespace dpucheck::problem
