#include "live/live_run.h"

#include "live/single_run.h"

namespace dpucheck::live {
namespace {

/// Each run of the host reads the same input, if that is a file.
class RewoundInput {
public:
    void rewind() const {
        if (start_ >= 0)
            lseek(STDIN_FILENO, start_, SEEK_SET);
    }

private:
    off_t start_ = lseek(STDIN_FILENO, 0, SEEK_CUR);
};

class Series {
public:
    Series(const HostCommand& command, const LiveOptions& options, check::Checker& checker, RunListener& listener)
        : setting_{command,           options,
                   checker,           listener,
                   Programs(checker), RunWatch(listener.wantsNews() || options.keepTraces, options.stopOnError)} {
        if (options.keepTraces)
            setting_.keeper = std::make_unique<RunKeeper>(
                *options.keepTraces, checker,
                adapters::RunRecord{
                    command.isLauncher ? std::vector<std::string>{"--launch", command.name} : command.words,
                    command.name, std::string(kSimulatorNames.at(static_cast<std::size_t>(options.simulator))),
                    options.seed, options.schedules});
    }

    rules::Report run() {
        try {
            runAll();
        } catch (const std::exception& error) {
            sum_.problems.push_back({.message = base::messageOf(error)});
        }
        setting_.checker.conclude(sum_);
        if (setting_.keeper)
            setting_.keeper->finish(sum_, setting_.watch.progress());
        return std::move(sum_);
    }

private:
    void runAll() {
        const LiveOptions& options = setting_.options;
        RunResult first = runOnce(setting_, {options.seed, options.schedules != 0 ? &inQueueOrder_ : nullptr});
        sum_ = std::move(first.report);
        if (setting_.keeper && first.isWhole)
            setting_.keeper->keepSchedule(false);
        passesInQueueOrder_ = first.hostFailure.empty();
        if ((options.schedules != 0 || options.seed) && sum_.simulators.contains(std::string(rules::kVendorSimulator)))
            sum_.problems.push_back(rules::problem::vendorHasOneSchedule(setting_.command.name));
        for (std::uint64_t seed = 1; seed <= options.schedules && sum_.complete(); ++seed)
            addSchedule(seed);
    }

    RunResult rerun(const ScheduleOfRun& schedule) {
        input_.rewind();
        setting_.listener.rerunning(schedule.seed);
        return runOnce(setting_, schedule);
    }

    /// How much the sum says; a schedule that adds nothing to it is not kept.
    std::size_t extentOfSum() const {
        return sum_.findings.size() + sum_.silenced.size() + (sum_.complete() ? 0 : 1) +
               std::ranges::count_if(sum_.findings,
                                     [](const rules::Finding& one) { return one.failsUnder.has_value(); }) +
               std::ranges::count(sum_.findings, rules::Severity::Warning, &rules::Finding::severity);
    }

    void addSchedule(std::uint64_t seed) {
        ScheduleOfRun::Fetches fetches;
        RunResult result = rerun({seed, &fetches, &inQueueOrder_, passesInQueueOrder_});
        const bool hostFails = passesInQueueOrder_ && !result.hostFailure.empty() && result.report.complete();
        if (hostFails) {
            // It may fail on any second run: on input that is used up, or a file that it left.
            if (!std::exchange(isRepeatable_, true)) {
                const RunResult control = rerun({.isControl = true});
                if (!control.report.complete() && control.hostFailure.empty())
                    return sum_.absorb({.problems = control.report.problems});
                if (!control.hostFailure.empty())
                    return sum_.problems.push_back(rules::problem::hostNotRepeatable(setting_.command.name));
            }
            result.report.markRacesAsDecisive(seed);
        }
        const std::size_t before = extentOfSum();
        result.report.countAsFurtherSchedule();
        sum_.absorb(std::move(result.report));
        if (setting_.keeper && result.isWhole && extentOfSum() != before)
            setting_.keeper->keepSchedule(hostFails);
    }

    RunSetting setting_;
    RewoundInput input_;
    ScheduleOfRun::Fetches inQueueOrder_;
    rules::Report sum_;
    bool passesInQueueOrder_ = false, isRepeatable_ = false;
};

} // namespace

rules::Report checkLiveRun(const HostCommand& command, const LiveOptions& options, check::Checker& checker,
                           RunListener& listener) {
    return Series(command, options, checker, listener).run();
}

} // namespace dpucheck::live
