#include "check/check.h"

#include "adapters/script/record_stream.h"
#include "adapters/trace/host_calls.h"
#include "base/error.h"
#include "base/text.h"
#include "base/thread_pool.h"
#include "check/host_check.h"
#include "check/kept_run.h"
#include "check/problems.h"
#include "check/trace_names.h"
#include "check/trace_replay.h"

#include <algorithm>
#include <mutex>
#include <utility>

namespace dpucheck::check {
namespace {

namespace fs = std::filesystem;

/// Adds up the bytes read by all threads, and tells the listener from one thread at a time.
class ProgressMeter {
public:
    ProgressMeter(std::span<const fs::path> traces, const Checker::Progress& listener) : listener_(listener) {
        if (!listener_)
            return;
        for (const fs::path& trace : traces) {
            std::error_code error;
            const std::uintmax_t size = fs::file_size(trace, error);
            total_ += error ? 0 : size;
        }
    }

    void add(std::uint64_t bytes) {
        if (!listener_)
            return;
        const std::lock_guard lock(mutex_);
        done_ += bytes;
        listener_(done_, std::max(done_, total_));
    }

private:
    const Checker::Progress& listener_;
    std::mutex mutex_;
    std::uint64_t done_ = 0;
    std::uint64_t total_ = 0;
};

} // namespace

void CheckOptions::sift(std::vector<rules::Finding>& findings) const {
    std::erase_if(findings, [&](const rules::Finding& finding) { return finding.isAdvice && !advises; });
    baseline.silence(findings);
}

class Checker::Impl {
public:
    Impl(std::shared_ptr<const rules::Config> rules, CheckOptions given)
        : config(std::move(rules)), options(std::move(given)), finder(config, options) {}

    std::unique_ptr<TraceReplay> start(const fs::path& trace) {
        return std::make_unique<TraceReplay>(options, finder, trace);
    }

    rules::Report checkFile(const fs::path& trace, bool spareCore, const std::stop_token& stop, ProgressMeter& meter) {
        const std::shared_ptr<const KeptRun> run = finder.runOf(trace);
        if (run && run->supersedes(trace))
            return {};
        const std::unique_ptr<TraceReplay> replay = start(trace);
        std::uint64_t metered = 0;
        try {
            adapters::RecordStream records(trace, [&](adapters::HostNote note) { replay->note(std::move(note)); });
            records.readAll(spareCore, [&](std::span<const std::byte> bytes, std::uint64_t stored) {
                if (stop.stop_requested())
                    replay->stop();
                replay->feed(bytes);
                meter.add(stored - std::exchange(metered, stored));
                return !replay->failed();
            });
        } catch (const base::Error& error) {
            replay->fail(error.what());
        } catch (const std::bad_alloc&) {
            replay->runOutOfMemory();
        }
        rules::Report report = replay->report();
        if (run)
            run->amend(trace, report);
        return report;
    }

    const rules::Report& reportOfHost(const KeptRun& run, const adapters::RunRecord::HostFile& calls) {
        const std::lock_guard lock(hostMutex);
        const fs::path file = adapters::keptFileIn(run.folder(), calls.kept);
        const auto [known, isNew] = hostReports.try_emplace(file);
        // KeptRun::problems has that it is missing or replaced.
        if (std::error_code ignored; !isNew || fs::file_size(file, ignored) != calls.bytes)
            return known->second;
        try {
            HostCheck check(options, finder, run.sources());
            check.setTime(adapters::readHostCalls(
                file, [&](const auto& stack, const auto& event) { check.judge(stack, event); }));
            known->second = check.report();
            known->second.setSeed(calls.seed);
        } catch (const base::Error& error) {
            known->second.problems = {problem::unusableRecord(finder.project().display(file), error.what())};
        }
        return known->second;
    }

    std::shared_ptr<const rules::Config> config;
    CheckOptions options;
    ProgramFinder finder;
    std::mutex hostMutex;
    std::map<fs::path, rules::Report> hostReports;
};

Checker::Checker(std::shared_ptr<const rules::Config> config, CheckOptions options)
    : impl_(std::make_unique<Impl>(std::move(config), std::move(options))) {}

Checker::~Checker() = default;

std::unique_ptr<TraceCheck> Checker::start(const fs::path& trace) {
    return impl_->start(trace);
}

std::unique_ptr<HostCheck> Checker::startHost() {
    return std::make_unique<HostCheck>(impl_->options, impl_->finder, nullptr);
}

rules::Report Checker::check(const TraceList& list, const std::stop_token& stop, const Progress& progress) {
    std::vector<fs::path> traces;
    std::set<std::shared_ptr<const KeptRun>> runs;
    for (const fs::path& file : list.files) {
        const std::shared_ptr<const KeptRun> run = impl_->finder.runOf(file);
        if (run && (isRecordName(file) || run->entryOf(file) || run->supersedes(file)))
            runs.insert(run);
        if (!run || !isRecordName(file))
            traces.push_back(file);
    }
    const std::size_t jobs = std::max(impl_->options.jobs, 1U);
    const std::size_t threads = std::clamp<std::size_t>(traces.size(), 1, jobs);
    ProgressMeter meter(traces, progress);
    std::mutex mutex;
    rules::Report sum{.problems = list.problems};
    for (const std::shared_ptr<const KeptRun>& run : runs)
        sum.absorb(reportOf(*run));
    std::size_t checked = 0;
    base::forEachIndex(traces.size(), threads, [&](std::size_t index) {
        if (stop.stop_requested())
            return;
        rules::Report report;
        try {
            report = impl_->checkFile(traces[index], 2 * threads <= jobs, stop, meter);
        } catch (const std::bad_alloc& error) {
            report.problems = {
                problem::unusableTrace(traceDisplayName(project(), traces[index]), base::messageOf(error))};
        }
        const std::lock_guard lock(mutex);
        sum.absorb(std::move(report));
        ++checked;
    });

    if (checked < traces.size())
        sum.problems.push_back(problem::stoppedBetweenTraces());
    else if (traces.empty() && sum.complete())
        sum.problems.push_back(problem::noTraceFound(project().root()));
    else if (sum.traces == 0 && sum.complete())
        for (const fs::path& trace : traces)
            sum.problems.push_back(problem::nothingRan(traceDisplayName(project(), trace)));
    conclude(sum);
    return sum;
}

void Checker::conclude(rules::Report& report) {
    if (report.traces == 0 && report.complete() && !report.has(rules::Problem::Cause::NothingRan))
        report.problems.push_back(problem::nothingRan(""));
    std::ranges::move(problemsOfInputs(), std::back_inserter(report.problems));
    report.conclude();
}

std::vector<rules::Problem> Checker::problemsOfInputs() const {
    return impl_->finder.problems();
}

rules::Report Checker::reportOf(const KeptRun& run, bool hasKeptReport) const {
    rules::Report report = run.ownReport(impl_->finder.sources(), *impl_->config);
    impl_->options.baseline.silence(report.findings);
    for (rules::Problem& problem : report.problems)
        if (hasKeptReport && problem.cause == rules::Problem::Cause::KeptInPart)
            problem = problem::keptInPart(problem.file, run.record().contents.reachedLimit, true);
    if (hasKeptReport || (run.isUnderWay() && run.record().pending.found))
        return report;
    for (const adapters::RunRecord::HostFile& calls : run.record().contents.calls) {
        rules::Report ofHost = impl_->reportOfHost(run, calls);
        if (run.isOutdated())
            ofHost.markAsOfEarlierRun();
        report.absorb(std::move(ofHost));
    }
    return report;
}

std::optional<rules::Report> Checker::keptReportOf(const KeptRun& run) const {
    return run.keptReport(impl_->finder.sources(), impl_->finder.configs());
}

const rules::Config* Checker::onlyConfig() const {
    return impl_->finder.configs().hasFoundOthers() ? nullptr : impl_->config.get();
}

std::map<std::string, std::shared_ptr<const std::string>> Checker::sourceTexts(const KeptRun* run) const try {
    std::map<std::string, std::shared_ptr<const std::string>> texts;
    for (const auto& [recorded, source] : impl_->finder.userFiles())
        texts[source.name] = source.file->text();
    const std::shared_ptr<const adapters::KeptSources> kept = run ? run->sources() : nullptr;
    for (const auto& [recorded, source] : kept ? *kept : adapters::KeptSources())
        if (const auto now = impl_->finder.sources().recall(recorded, kept.get()))
            texts[now->name] = source.file->text();
    return texts;
} catch (const base::Error&) {
    return {}; // The run's own report says why.
}

bool Checker::areConfigsCurrent() const {
    return impl_->finder.configs().areCurrent();
}

const adapters::ProjectFiles& Checker::project() const {
    return impl_->finder.project();
}

void Checker::keepInputsWith(InputKeeper* keeper) {
    impl_->finder.keepWith(keeper);
}

void Checker::offerProgram(const std::string& path, std::string bytes) {
    impl_->finder.offer(path, std::move(bytes));
}

const Executable* Checker::executableOf(const std::string& path, std::vector<std::uint64_t> words) {
    const ProgramFinder::Result found = impl_->finder.find(fs::absolute(traceNameOf(0, 0)), {path, std::move(words)});
    return std::holds_alternative<const Executable*>(found) ? std::get<const Executable*>(found) : nullptr;
}

const CheckOptions& Checker::options() const {
    return impl_->options;
}

std::vector<fs::path> Checker::likelyPrograms() const {
    return impl_->finder.likelyPrograms();
}

rules::Location Checker::locate(const rules::HostLine& line) const {
    return impl_->finder.sources().locate(line);
}

std::vector<fs::path> Checker::executables() const {
    return impl_->finder.watched();
}

} // namespace dpucheck::check
