#include "live/live_run.h"

#include "base/error.h"
#include "live/fifo_readers.h"
#include "live/host_process.h"
#include "live/plain_traces.h"

#include <algorithm>
#include <cstring>
#include <sstream>

namespace dpucheck::live {
namespace {

constexpr double kSecondsBetweenLooks = 0.2;

struct RunEnding {
    enum class Cause : std::uint8_t { HostEnded, Interrupted, TimedOut, Check };

    Cause cause = Cause::HostEnded;
    std::string hostFailure;
    bool leftProcesses = false;
};

RunEnding::Cause awaitEnd(HostProcess& host, const RunAlarm& alarm, const std::optional<double>& timeout,
                          const std::function<bool()>& checkWantsStop) {
    using Seconds = std::chrono::duration<double>;
    const auto start = std::chrono::steady_clock::now();
    while (!RunAlarm::interruption()) {
        if (host.ended())
            return RunEnding::Cause::HostEnded;
        if (checkWantsStop())
            return RunEnding::Cause::Check;
        const double left =
            timeout ? *timeout - Seconds(std::chrono::steady_clock::now() - start).count() : kSecondsBetweenLooks;
        if (left <= 0)
            return RunEnding::Cause::TimedOut;
        alarm.wait(std::chrono::ceil<std::chrono::milliseconds>(Seconds(std::min(left, kSecondsBetweenLooks))));
    }
    return RunEnding::Cause::Interrupted;
}

/// Why the run does not count as checked, beyond what its traces say; empty if it does.
std::string complaintAbout(const RunEnding& ending, const RunTally& tally, const LiveOptions& options) {
    if (ending.cause == RunEnding::Cause::Interrupted)
        return base::concat("interrupted by signal ", RunAlarm::interruption(), " (",
                            strsignal(RunAlarm::interruption()), "), so only a part of the run was checked");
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
        return "the host wrote no trace, so nothing was checked; it must allocate a DPU through the UPMEM SDK, and "
               "keep UPMEM_TRACE_DIR and UPMEM_PROFILE as it is given them";
    return {};
}

void explainEnding(const RunEnding& ending, RunTally& tally, const std::string& host, const LiveOptions& options) {
    std::vector<rules::Problem>& problems = tally.report.problems;
    // One cause stands for all the traces that it cut. With a deadlock, concluding the report sees to that.
    const bool cutByUs = ending.cause != RunEnding::Cause::HostEnded;
    if ((cutByUs || !ending.hostFailure.empty()) && !tally.deadlockShown)
        std::erase_if(problems,
                      [](const rules::Problem& problem) { return problem.kind == rules::Problem::Kind::Unfinished; });
    if (std::string complaint = complaintAbout(ending, tally, options); !complaint.empty())
        problems.push_back({.file = host, .message = std::move(complaint)});
    else if (tally.spinning)
        problems.push_back({rules::Problem::Kind::Note, host, "the run was ended, since a DPU is deadlocked"});
    if (ending.leftProcesses && !cutByUs)
        problems.push_back({rules::Problem::Kind::Note, host,
                            "the host left processes behind, which were ended; it must wait for any that use a DPU"});
}

} // namespace

rules::Report checkLiveRun(HostCommand command, const LiveOptions& options, check::Checker& checker) {
    const RunAlarm alarm;
    const RaisedFileLimit limit;
    const std::unique_ptr<KeptTraces> kept =
        options.keepTraces ? std::make_unique<KeptTraces>(*options.keepTraces) : nullptr;
    const TraceFolder folder;
    command.environment["UPMEM_TRACE_DIR"] = folder.path();
    PlainTraces plain(folder, checker);
    FifoReaders readers(folder, checker, kept.get(), options.jobs);
    HostProcess host(command, limit);

    RunEnding ending{awaitEnd(host, alarm, options.timeout, [&] { return readers.wantStop() || plain.wantStop(); })};
    if (ending.cause == RunEnding::Cause::HostEnded)
        ending.hostFailure = host.failure();
    else
        host.terminate(alarm);
    ending.leftProcesses = host.killAll();

    RunTally tally;
    bool whole = readers.finish(tally);
    whole &= plain.finish(tally, whole ? kept.get() : nullptr);
    if (RunAlarm::interruption())
        ending.cause = RunEnding::Cause::Interrupted;
    explainEnding(ending, tally, command.name, options);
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
