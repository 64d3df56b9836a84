#include "live/run_ending.h"

#include "live/problems.h"

#include <algorithm>

namespace dpucheck::live {
namespace {

using rules::Problem;

/// Programs that builds and scripts leave behind, and that never go on to run a host.
bool isIdleHelper(const std::string& program) {
    static const std::set<std::string_view> kHelpers = {"sleep",     "cat",       "tee",     "tail",
                                                        "ssh-agent", "gpg-agent", "sccache", "dbus-daemon"};
    return kHelpers.contains(program);
}

/// The host's own test has failed, and nothing suggests that it left work undone.
bool isMereVerdict(const RunEnding& ending, const RunTally& tally) {
    return !ending.hostCrashed && !tally.hadRefusal && tally.report.traces != 0 &&
           std::ranges::count(tally.report.problems, Problem::Kind::Unfinished, &Problem::kind) == 0;
}

std::optional<Problem> verdictOn(const RunEnding& ending, const RunTally& tally, const RunSetting& setting,
                                 const ScheduleOfRun& schedule) {
    const std::string& host = setting.command.name;
    if (ending.cause == RunEnding::Cause::Interrupted)
        return problem::interrupted(host, ending.signal);
    if (setting.watch.hasStoppedOnError())
        return problem::stoppedOnError(host);
    if (tally.spinning)
        return problem::endedAtDeadlock(host, tally.deadlockShown);
    if (tally.lost)
        return problem::endedAtWildJump(host, tally.lossShown);
    if (ending.cause == RunEnding::Cause::Check)
        return std::nullopt;
    if (ending.cause == RunEnding::Cause::TimedOut)
        return problem::timedOut(host, setting.options.timeout.value_or(0), schedule.seed);
    if (!ending.hostFailure.empty() && tally.traces == 0 && !tally.hadHost)
        return problem::failedBeforeAnyDpu(host, ending.hostFailure);
    if (!ending.hostFailure.empty() && !tally.abortShown && !(schedule.judgesFailure && tally.report.traces != 0))
        return setting.options.ignoreHostStatus && isMereVerdict(ending, tally)
                   ? problem::hostFailureIgnored(host, ending.hostFailure)
                   : problem::hostFailed(host, ending.hostFailure, schedule.seed);
    if (tally.report.traces == 0 && setting.options.allowNoLaunch)
        return problem::nothingLaunched(host);
    if (tally.traces == 0)
        return problem::hostUsedNoDpu(host);
    return std::nullopt;
}

} // namespace

void explainEnding(const RunEnding& ending, RunTally& tally, const RunSetting& setting, const ScheduleOfRun& schedule) {
    const std::optional<Problem> verdict = verdictOn(ending, tally, setting, schedule);
    std::vector<Problem>& problems = tally.report.problems;
    // One cause stands for all the traces that it cut.
    const bool cutByUs = ending.cause != RunEnding::Cause::HostEnded || setting.watch.hasStoppedOnError();
    if (cutByUs || !ending.hostFailure.empty() || tally.spinning || tally.lost)
        std::erase_if(problems, [](const Problem& one) { return one.kind == Problem::Kind::Unfinished; });
    if (verdict)
        problems.push_back(*verdict);
    if (!cutByUs && !ending.leftPrograms.empty()) {
        const auto worker = std::ranges::find_if_not(ending.leftPrograms, isIdleHelper);
        problems.push_back(worker == ending.leftPrograms.end() ? problem::leftProcesses(setting.command.name)
                                                               : problem::killedProcess(setting.command.name, *worker));
    }
    // A later config may silence the error that excuses the run's end.
    const RunTally unshown{.report = {.traces = tally.report.traces},
                           .traces = tally.traces,
                           .spinning = tally.spinning,
                           .lost = tally.lost,
                           .hadHost = tally.hadHost,
                           .hadRefusal = tally.hadRefusal};
    if (const std::optional<Problem> otherwise = verdictOn(ending, unshown, setting, schedule);
        otherwise && otherwise != verdict && otherwise->kind != Problem::Kind::Note)
        tally.report.excused.push_back(*otherwise);
}

} // namespace dpucheck::live
