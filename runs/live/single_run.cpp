#include "live/single_run.h"

#include "live/builtin/builtin_source.h"
#include "live/problems.h"
#include "live/run_ending.h"
#include "live/vendor/vendor_source.h"

namespace dpucheck::live {
namespace {

using Sources = std::vector<std::unique_ptr<RecordSource>>;

/// However a run is left, no job outlives the source that it works for.
struct JobsEndFirst {
    RunLoop& loop;
    Sources& sources;
    ~JobsEndFirst() {
        for (const std::unique_ptr<RecordSource>& source : sources)
            source->halt();
        loop.abandon();
    }
};

/// Tells the listener of the run, while the loop runs.
class NewsTimer {
public:
    NewsTimer(RunLoop& loop, RunSetting& setting) : timer_(loop.context()), setting_(setting) {
        if (setting.listener.wantsNews() || setting.keeper)
            tellLater();
    }

    void tell() {
        if (setting_.keeper && setting_.keeper->hasJustFilledUp())
            setting_.listener.keepingHasStopped(setting_.options.keepLimit);
        const std::vector<rules::Finding> fresh = setting_.watch.takeFresh();
        const RunProgress progress = setting_.watch.progress();
        if (setting_.listener.wantsNews())
            setting_.listener.update(progress, fresh);
        if (setting_.keeper)
            setting_.keeper->update(progress, fresh);
    }

private:
    void tellLater() {
        timer_.expires_after(std::chrono::milliseconds(100));
        timer_.async_wait([this](std::error_code error) {
            if (error)
                return;
            if (setting_.keeper && setting_.keeper->isAskedToStop())
                raise(SIGTERM);
            tell();
            tellLater();
        });
    }

    asio::steady_timer timer_;
    RunSetting& setting_;
};

Sources sourcesFor(RunSetting& setting, const SourceContext& context, const ScheduleOfRun& schedule) {
    const SimulatorChoice choice = setting.options.simulator;
    Sources sources;
    if (choice != SimulatorChoice::Vendor)
        sources.push_back(
            std::make_unique<BuiltinSource>(context, setting.programs, schedule, choice == SimulatorChoice::Builtin));
    if (choice == SimulatorChoice::Vendor || (choice == SimulatorChoice::Auto && !setting.command.isLauncher))
        sources.push_back(std::make_unique<VendorSource>(context, choice == SimulatorChoice::Vendor));
    return sources;
}

} // namespace

RunResult runOnce(RunSetting& setting, const ScheduleOfRun& schedule) {
    RunLoop loop(setting.options.jobs);
    HostSupervisor supervisor(loop);
    KeptTraces* kept = setting.keeper && !schedule.isControl ? &setting.keeper->beginSchedule(schedule.seed) : nullptr;
    setting.watch.beginSchedule(schedule.seed);
    Sources sources = sourcesFor(setting,
                                 {loop, supervisor, setting.checker, kept, setting.watch,
                                  setting.command.isLauncher ? setting.command.name : ""},
                                 schedule);
    NewsTimer news(loop, setting);
    RunTally tally;
    const JobsEndFirst guard{loop, sources};

    HostCommand command = setting.command;
    for (const std::unique_ptr<RecordSource>& source : sources)
        source->connect(command);
    RunEnding ending;
    try {
        ending = supervisor.run(command, setting.options.timeout);
    } catch (const HostCannotStart& error) {
        return {{.problems = {problem::cannotStartHost(command.name, error.what())}}};
    }
    bool whole = true;
    for (const std::unique_ptr<RecordSource>& source : sources)
        whole &= source->finish(ending, tally);
    ending.signal = loop.interruption(); // It may have come after the host's end.
    if (ending.signal != 0)
        ending.cause = RunEnding::Cause::Interrupted;
    news.tell();
    explainEnding(ending, tally, setting, schedule);
    tally.report.setSeed(schedule.seed);
    return {std::move(tally.report), ending.hostFailure, whole, tally.aborted};
}

} // namespace dpucheck::live
