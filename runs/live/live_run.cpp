#include "live/live_run.h"

#include "live/problems.h"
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
                *options.keepTraces, options.keepLimit, checker,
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
            finishKeeping();
        return std::move(sum_);
    }

private:
    void finishKeeping() {
        if (setting_.options.narrow) {
            setting_.keeper->offerReport(sum_);
            setting_.options.narrow(sum_);
        }
        if (const std::optional<std::uint64_t> bytes = setting_.keeper->finish(sum_, setting_.watch.progress()))
            setting_.listener.hasKept(setting_.options.keepTraces.value(), *bytes);
    }

    void runAll() {
        const LiveOptions& options = setting_.options;
        RunResult first = runOnce(setting_, {options.seed, options.schedules != 0 ? &inDefaultOrder_ : nullptr});
        sum_ = std::move(first.report);
        if (setting_.keeper && first.isWhole)
            setting_.keeper->keepSchedule(false);
        passesInDefaultOrder_ = first.hostFailure.empty();
        if ((options.schedules != 0 || options.seed) && sum_.simulators.contains(std::string(rules::kVendorSimulator)))
            sum_.problems.push_back(problem::vendorHasOneSchedule(setting_.command.name));
        unsigned seeds = 0;
        while (seeds < options.schedules && sum_.complete())
            addSchedule(++seeds);
        if (uncompared_ != 0)
            sum_.problems.push_back(problem::inputsDiffered(setting_.command.name, uncompared_, seeds));
    }

    RunResult rerun(const ScheduleOfRun& schedule) {
        input_.rewind();
        setting_.listener.rerunning(schedule.seed, schedule.isControl);
        return runOnce(setting_, schedule);
    }

    /// How much the sum says; a schedule that adds nothing to it is not kept.
    std::size_t extentOfSum() const {
        return sum_.findings.size() + sum_.silenced.size() + (sum_.complete() ? 0 : 1) +
               std::ranges::count_if(sum_.findings,
                                     [](const rules::Finding& one) { return one.failsUnder.has_value(); }) +
               std::ranges::count(sum_.findings, rules::Severity::Warning, &rules::Finding::severity);
    }

    /// A host may fail at random, on input that is used up, or on a file that it left. Returns why the failure under
    /// this seed cannot be put down to the schedule, if it cannot.
    std::vector<rules::Problem> doubtsOn(std::uint64_t seed) {
        constexpr unsigned kRepeats = 4;
        for (unsigned repeat = 0; repeat < kRepeats && !isRepeatable_; ++repeat) {
            for (const std::optional<std::uint64_t> order : {std::optional<std::uint64_t>(), std::optional(seed)}) {
                RunResult control = rerun({.seed = order, .isControl = true});
                if (!control.report.complete() && control.hostFailure.empty())
                    return std::move(control.report.problems);
                if (control.hostFailure.empty() == order.has_value())
                    return {problem::hostNotRepeatable(setting_.command.name, seed,
                                                       order ? "passed when that seed was repeated"
                                                             : "also when the default order was repeated")};
            }
        }
        isRepeatable_ = true;
        return {};
    }

    void addSchedule(std::uint64_t seed) {
        ScheduleOfRun::Fetches fetches;
        RunResult result = rerun({seed, &fetches, &inDefaultOrder_, passesInDefaultOrder_});
        const auto any = [&](bool (FetchLog::*holds)() const) {
            return std::ranges::any_of(fetches, [&](const auto& entry) { return (entry.second.*holds)(); });
        };
        const bool hadOtherInput = any(&FetchLog::hadOtherInput), hadOtherOutput = any(&FetchLog::hadOtherOutput);
        uncompared_ += hadOtherInput && !hadOtherOutput ? 1 : 0;
        const bool hostFails = passesInDefaultOrder_ && !result.hostFailure.empty() && result.report.complete();
        std::vector<rules::Problem> doubts;
        if (hostFails && !hadOtherInput && !hadOtherOutput && !result.aborted)
            doubts = {problem::hostNotRepeatable(setting_.command.name, seed,
                                                 "its DPUs gave it the same bytes as in the default order")};
        else if (hostFails)
            doubts = doubtsOn(seed);
        if (!doubts.empty()) {
            std::erase_if(result.report.findings,
                          [](const rules::Finding& one) { return one.event == engine::EventKind::Rerun; });
            result.report.absorb({.problems = std::move(doubts)});
            result.isWhole = false; // Its traces would blame the schedule again.
        } else if (hostFails) {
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
    ScheduleOfRun::Fetches inDefaultOrder_;
    rules::Report sum_;
    bool passesInDefaultOrder_ = false, isRepeatable_ = false;
    unsigned uncompared_ = 0; ///< The seeds under which the host sent other input.
};

} // namespace

rules::Report checkLiveRun(const HostCommand& command, const LiveOptions& options, check::Checker& checker,
                           RunListener& listener) {
    return Series(command, options, checker, listener).run();
}

} // namespace dpucheck::live
