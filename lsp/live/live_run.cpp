#include "live/live_run.h"

#include "base/error.h"
#include "live/vendor/vendor_source.h"

#include <algorithm>
#include <cstring>
#include <sstream>

namespace dpucheck::live {
namespace {

/// However a run is left, no job outlives the source that it works for.
struct JobsEndFirst {
    RunLoop& loop;
    ~JobsEndFirst() { loop.abandon(); }
};

/// Why the run does not count as checked, beyond what its traces say; empty if it does.
std::string complaintAbout(const RunEnding& ending, const RunTally& tally, const LiveOptions& options,
                           const RecordSource& source) {
    if (ending.cause == RunEnding::Cause::Interrupted)
        return base::concat("interrupted by signal ", ending.signal, " (", strsignal(ending.signal),
                            "), so only a part of the run was checked");
    if (tally.spinning && !tally.deadlockShown)
        return "the run was stopped at a deadlock that is not reported as an error, so the rest was not checked; mend "
               "the deadlock, or let the rule `deadlock` report it";
    if (tally.spinning || ending.cause == RunEnding::Cause::Check)
        return {};
    if (ending.cause == RunEnding::Cause::TimedOut) {
        std::ostringstream seconds;
        seconds << options.timeout.value_or(0);
        return base::concat(
            "the host timed out after ", seconds.str(),
            " s, so only a part of the run was checked; raise --timeout, or give the program less input");
    }
    if (!ending.hostFailure.empty() && !tally.abortShown)
        return base::concat("the host ", ending.hostFailure, ", so the run may be incomplete; see its output above");
    if (tally.traces == 0)
        return base::concat("the host wrote no trace, so nothing was checked; ", source.adviceOnSilence());
    return {};
}

void explainEnding(const RunEnding& ending, RunTally& tally, const std::string& host, const LiveOptions& options,
                   const RecordSource& source) {
    std::vector<rules::Problem>& problems = tally.report.problems;
    // One cause stands for all the traces that it cut. With a deadlock, concluding the report sees to that.
    const bool cutByUs = ending.cause != RunEnding::Cause::HostEnded;
    if ((cutByUs || !ending.hostFailure.empty()) && !tally.deadlockShown)
        std::erase_if(problems,
                      [](const rules::Problem& problem) { return problem.kind == rules::Problem::Kind::Unfinished; });
    if (std::string complaint = complaintAbout(ending, tally, options, source); !complaint.empty())
        problems.push_back({.file = host, .message = std::move(complaint)});
    else if (tally.spinning)
        problems.push_back({rules::Problem::Kind::Note, host, "the run was ended, since a DPU is deadlocked"});
    if (ending.leftProcesses && !cutByUs)
        problems.push_back({rules::Problem::Kind::Note, host,
                            "the host left processes behind, which were ended; it must wait for any that use a DPU"});
}

} // namespace

rules::Report checkLiveRun(HostCommand command, const LiveOptions& options, check::Checker& checker) {
    RunLoop loop(options.jobs);
    HostSupervisor supervisor(loop);
    const std::unique_ptr<KeptTraces> kept =
        options.keepTraces ? std::make_unique<KeptTraces>(*options.keepTraces) : nullptr;
    VendorSource source({loop, supervisor, checker, kept.get()});
    RunTally tally;
    const JobsEndFirst guard{loop};

    source.connect(command);
    RunEnding ending = supervisor.run(command, options.timeout);
    const bool whole = source.finish(tally);
    ending.signal = loop.interruption(); // It may have come after the host's end.
    if (ending.signal != 0)
        ending.cause = RunEnding::Cause::Interrupted;
    explainEnding(ending, tally, command.name, options, source);
    try {
        if (kept && whole && ending.cause != RunEnding::Cause::Interrupted)
            kept->publish();
    } catch (const base::Error& error) {
        tally.report.problems.push_back({.message = error.what()});
    }
    checker.conclude(tally.report);
    return std::move(tally.report);
}

} // namespace dpucheck::live
