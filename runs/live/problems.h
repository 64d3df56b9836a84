#pragma once

// Words the problems with the run of a host. Files are named as the report shows them.

#include "rules/findings/problem.h"

namespace dpucheck::problem {

using rules::Problem;

// How the run of a host ended. `failure` is as in "exited with status 3".
Problem interrupted(std::string host, int signal);
Problem stoppedOnError(std::string host);
Problem endedAtDeadlock(std::string host, bool isShown);
Problem endedAtWildJump(std::string host, bool isShown);
Problem timedOut(std::string host, double seconds, std::optional<std::uint64_t> seed);
Problem hostFailed(std::string host, std::string_view failure, std::optional<std::uint64_t> seed);
Problem hostFailureIgnored(std::string host, std::string_view failure);
Problem hostUsedNoDpu(std::string host);
Problem nothingLaunched(std::string host);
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
Problem endedAtFirstError(std::string host);

} // namespace dpucheck::problem
