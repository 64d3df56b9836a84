#include "live/problems.h"

#include "base/text.h"

#include <cstring>
#include <sstream>

namespace dpucheck::problem {
namespace {

std::string underSeed(std::optional<std::uint64_t> seed) {
    return seed ? base::concat(" under seed ", *seed) : "";
}

} // namespace

Problem interrupted(std::string host, int signal) {
    return {Problem::Kind::Unchecked,
            std::move(host),
            base::concat("interrupted by signal ", signal, " (", strsignal(signal),
                         "), so only a part of the run was checked"),
            Problem::Cause::Interrupted,
            0,
            "the run was stopped, so only a part of it was checked"};
}

Problem stoppedOnError(std::string host) {
    return {Problem::Kind::Note, std::move(host), "the run was ended at its first error, as --stop-on-error asks",
            Problem::Cause::StoppedOnError};
}

Problem endedAtDeadlock(std::string host, bool isShown) {
    if (isShown)
        return {Problem::Kind::Note, std::move(host), "the run was ended, since a DPU is deadlocked or loops for ever"};
    return {Problem::Kind::Unchecked, std::move(host),
            "the run was stopped at a deadlock or an endless loop that is not reported as an error, so the rest was "
            "not checked; mend it, or let the rule `deadlock` or `infinite-loop` report it",
            Problem::Cause::Stopped};
}

Problem endedAtWildJump(std::string host, bool isShown) {
    if (isShown)
        return {Problem::Kind::Note, std::move(host), "the run was ended, since a DPU has left its program"};
    return {Problem::Kind::Unchecked, std::move(host),
            "the run was stopped at a wild jump that is not reported as an error, so the rest was not checked; let the "
            "rule `dpu-fault` report it",
            Problem::Cause::Stopped};
}

Problem timedOut(std::string host, double seconds, std::optional<std::uint64_t> seed) {
    std::ostringstream limit;
    limit << seconds;
    return rules::advised({Problem::Kind::Unchecked, std::move(host),
                           base::concat("the host timed out after ", limit.str(), " s", underSeed(seed),
                                        ", so only a part of the run was checked"),
                           Problem::Cause::TimedOut},
                          "if it was still making progress, raise --timeout or give it less input",
                          "raise the setting dpucheck.run.timeout, or give the program less input");
}

Problem hostFailed(std::string host, std::string_view failure, std::optional<std::uint64_t> seed) {
    return rules::advised({Problem::Kind::Unchecked, std::move(host),
                           base::concat("the host ", failure, underSeed(seed), ", so the run may be incomplete"),
                           Problem::Cause::HostFailed},
                          "see its output above", "see its output in the terminal");
}

Problem hostFailureIgnored(std::string host, std::string_view failure) {
    return {Problem::Kind::Note,
            std::move(host),
            base::concat("the host ", failure, ", which --ignore-host-status accepts since every launch ended"),
            Problem::Cause::HostFailed,
            0,
            base::concat("the host ", failure, ", which the settings accept")};
}

Problem nothingLaunched(std::string host) {
    return {Problem::Kind::Note, std::move(host), "the host launched no DPU, which --allow-no-launch accepts",
            Problem::Cause::NothingRan};
}

Problem hostUsedNoDpu(std::string host) {
    return {Problem::Kind::Unchecked, std::move(host),
            "the host wrote no trace, so nothing was checked; it must load a program on a DPU, and keep LD_AUDIT, "
            "UPMEM_TRACE_DIR and UPMEM_PROFILE as it is given them",
            Problem::Cause::NoTrace};
}

Problem leftProcesses(std::string host) {
    return {Problem::Kind::Note, std::move(host),
            "the host left processes behind, which were ended; it must wait for any that use a DPU",
            Problem::Cause::LeftProcesses};
}

Problem killedProcess(std::string host, std::string_view program) {
    return {Problem::Kind::Unchecked, std::move(host),
            base::concat("the host left processes behind, such as `", program,
                         "`, which were ended with what they had still to run; let it `wait` for them, or end them"),
            Problem::Cause::LeftProcesses};
}

Problem lostTrace(std::string host, std::string_view trace) {
    return {Problem::Kind::Unchecked, std::move(host),
            base::concat(trace, " was removed or rewritten before it was checked; leave the folder $UPMEM_TRACE_DIR as "
                                "it is given, or check each host in a run of its own"),
            Problem::Cause::LostTrace};
}

Problem failedBeforeAnyDpu(std::string command, std::string_view failure) {
    return rules::advised({Problem::Kind::Unchecked, std::move(command),
                           base::concat("the command ", failure, " before it used any DPU, as when a build fails"),
                           Problem::Cause::HostFailed},
                          "see its output above", "see its output in the terminal");
}

Problem callsLeftQueued(std::string host, std::string_view program, std::size_t calls) {
    return {Problem::Kind::Unchecked, std::move(host),
            base::concat('`', program, "` ended with ", base::counted(calls, "asynchronous call"),
                         " still queued, which could not be checked; call dpu_sync or dpu_free before it ends"),
            Problem::Cause::QueuedCalls};
}

Problem cannotLaunch(std::string program, std::string_view refusal) {
    return {Problem::Kind::Note, std::move(program), base::concat("the simulator refused ", refusal),
            Problem::Cause::RefusedCall};
}

Problem uncoveredImport(std::string host, std::string_view function, bool isForced) {
    return {isForced ? Problem::Kind::Unchecked : Problem::Kind::Note,
            std::move(host),
            base::concat("the built-in simulator lacks `", function, "`, ",
                         isForced ? "which the host needs; run it with --simulator vendor"
                                  : "so the process that imports it needs the vendor's libdpu and simulator"),
            Problem::Cause::UncoveredImport,
            0,
            isForced ? base::concat("the built-in simulator lacks `", function,
                                    "`; change the setting dpucheck.run.simulator")
                     : ""};
}

Problem vendorHasOneSchedule(std::string host) {
    return {Problem::Kind::Unchecked,
            std::move(host),
            "it ran on the vendor's simulator, which has only one schedule; leave out --schedules and --seed",
            Problem::Cause::NoSchedules,
            0,
            "it ran on the vendor's simulator, which has only one schedule"};
}

Problem hostNotRepeatable(std::string host, std::uint64_t seed, std::string_view evidence) {
    return {Problem::Kind::Unchecked, std::move(host),
            base::concat("the host failed under seed ", seed, ", but ", evidence,
                         ", so the order of the tasklets is not to blame and schedules cannot be compared; give it the "
                         "same input, random numbers and files each time"),
            Problem::Cause::NoSchedules};
}

Problem inputsDiffered(std::string host, unsigned seeds, unsigned ofSeeds) {
    return {Problem::Kind::Note, std::move(host),
            base::concat("under ", seeds, " of ", base::counted(ofSeeds, "seed"),
                         " the host sent other input than in the default order, so those results were not compared; "
                         "give it the same input and random numbers each time"),
            Problem::Cause::NoSchedules};
}

Problem cannotStartHost(std::string host, std::string_view why) {
    return {Problem::Kind::Unchecked, std::move(host), base::concat("cannot start the host: ", why),
            Problem::Cause::HostFailed};
}

Problem endedAtFirstError(std::string host) {
    return {Problem::Kind::Unchecked, std::move(host),
            "the run was ended at its first error, so only a part of it was checked", Problem::Cause::Interrupted};
}

} // namespace dpucheck::problem
