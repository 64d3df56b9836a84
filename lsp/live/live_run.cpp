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
        : setting_{command,  options,           checker,
                   listener, Programs(checker), RunWatch(listener.wantsNews(), options.stopOnError)} {}

    rules::Report run() {
        const LiveOptions& options = setting_.options;
        RunResult first =
            runOnce(setting_, {options.seed, options.schedules != 0 ? &inQueueOrder_ : nullptr}, options.keepTraces);
        sum_ = std::move(first.report);
        passesInQueueOrder_ = first.hostFailure.empty();
        if ((options.schedules != 0 || options.seed) && sum_.simulators.contains(std::string(rules::kVendorSimulator)))
            sum_.problems.push_back(rules::problem::vendorHasOneSchedule(setting_.command.name));
        for (std::uint64_t seed = 1; seed <= options.schedules && sum_.complete(); ++seed)
            addSchedule(seed);
        setting_.checker.conclude(sum_);
        return std::move(sum_);
    }

private:
    RunResult rerun(const ScheduleOfRun& schedule) {
        input_.rewind();
        setting_.listener.rerunning(schedule.seed);
        return runOnce(setting_, schedule, std::nullopt);
    }

    void addSchedule(std::uint64_t seed) {
        ScheduleOfRun::Fetches fetches;
        RunResult result = rerun({seed, &fetches, &inQueueOrder_, passesInQueueOrder_});
        if (passesInQueueOrder_ && !result.hostFailure.empty() && result.report.complete()) {
            // It may fail on any second run: on input that is used up, or a file that it left.
            if (!std::exchange(isRepeatable_, true)) {
                const RunResult control = rerun({});
                if (!control.hostFailure.empty() || !control.report.complete())
                    return sum_.problems.push_back(rules::problem::hostNotRepeatable(setting_.command.name));
            }
            result.report.markRacesAsDecisive(seed);
        }
        sum_.absorbSchedule(std::move(result.report));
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
