#include "live/keeping/run_keeper.h"

#include "adapters/kept_report.h"
#include "adapters/source/syntax/source_file.h"
#include "check/kept_run.h"
#include "check/problems.h"
#include "live/problems.h"

namespace dpucheck::live {

namespace {

namespace fs = std::filesystem;
using adapters::RunRecord;
using ProblemCause = rules::Problem::Cause;

constexpr std::chrono::milliseconds kTimeBetweenSaves{250};

/// A check of the kept traces comes to these by itself, or has mended them.
bool isFoundAgain(const rules::Problem& problem) {
    using enum rules::Problem::Cause;
    constexpr std::array kCauses{EmptyTrace,   CutTrace,      UnusableTrace,    Reallocated,
                                 NothingRan,   Deadlock,      LostTrack,        OtherBuild,
                                 NoDebugInfo,  MissingSource, MissingProgram,   UnusableProgram,
                                 EditedSource, ConfigWarning, DamagedDebugInfo, ConfigMistake};
    return std::ranges::count(kCauses, problem.cause) != 0;
}

void describeEnd(RunRecord& record, const rules::Report& report, bool hasTraces) {
    for (const rules::Problem& problem : report.problems) {
        const bool isNote = problem.kind == rules::Problem::Kind::Note;
        if (problem.cause == ProblemCause::StoppedOnError)
            record.problems.push_back(problem::endedAtFirstError(problem.file));
        else if (!isFoundAgain(problem) || (!hasTraces && !isNote))
            record.problems.push_back(problem);
        if (record.cause.empty() && (!isNote || problem.cause == ProblemCause::StoppedOnError))
            record.cause = problem.line();
    }
    record.excused = report.excused;
    const bool isCancelled = report.has(ProblemCause::Interrupted) || report.stoppedOnError();
    record.state = isCancelled         ? RunRecord::State::Cancelled
                   : report.complete() ? RunRecord::State::Complete
                                       : RunRecord::State::Failed;
}

} // namespace

RunKeeper::RunKeeper(const fs::path& folder, std::uint64_t limit, check::Checker& checker, RunRecord record)
    : folder_(folder, record.schedules), allowance_{limit}, checker_(checker), earlier_(check::KeptRun::in(folder)),
      record_(std::move(record)) {
    std::error_code ignored;
    record_.token = folder_.token();
    record_.holdsEarlierRun = true;
    record_.pending.project = fs::weakly_canonical(checker.project().root(), ignored)
                                  .lexically_relative(fs::weakly_canonical(fs::absolute(folder), ignored));
    saveMeanwhile();
    saved_ = std::chrono::steady_clock::now();
    checker.keepInputsWith(this);
}

RunKeeper::~RunKeeper() {
    checker_.keepInputsWith(nullptr);
}

KeptTraces& RunKeeper::beginSchedule(std::optional<std::uint64_t> seed) {
    const bool isFirst = schedules_.empty();
    if (!isFirst && !schedules_.back().isKept)
        schedules_.back().traces.reset();
    auto traces =
        std::make_unique<KeptTraces>(folder_, allowance_, isFirst ? "" : check::folderOfSeed(seed.value_or(0)),
                                     [this](const rules::HostLine& line) { keepHostSource(line); });
    return *schedules_.emplace_back(Schedule{seed, std::move(traces)}).traces;
}

void RunKeeper::keepSchedule(bool hostFails) {
    Schedule& schedule = schedules_.back();
    schedule.traces->close();
    schedule.isKept = true;
    schedule.hostFails = hostFails;
}

std::shared_ptr<const adapters::KeptSources> RunKeeper::recall(std::string_view executable) try {
    const bool isSame = earlier_ && std::ranges::count(earlier_->record().contents.programs,
                                                       adapters::keptNameOf(executable), &RunRecord::File::kept) != 0;
    return isSame ? earlier_->sources() : nullptr;
} catch (const base::Error&) {
    return nullptr; // The present sources are the next best.
}

void RunKeeper::keepProgram(const std::string& recorded, const std::string& name, std::string_view bytes,
                            const adapters::KeptSources& sources) {
    const std::lock_guard lock(mutex_);
    try {
        record_.pending.programs.push_back({recorded, name, folder_.keepBytes(bytes)});
        for (const auto& [path, source] : sources)
            keepSource(path, source.name, *source.file->text(), source.changedLines);
    } catch (const base::Error& error) {
        failure_ = error.what();
    }
}

void RunKeeper::keepSource(const std::string& recorded, const std::string& name, std::string_view text,
                           const std::set<std::uint32_t>& changedLines) {
    if (std::ranges::count(record_.pending.sources, recorded, &RunRecord::File::recorded) == 0)
        record_.pending.sources.push_back({recorded, name, folder_.keepBytes(text), changedLines});
}

void RunKeeper::keepHostSource(const rules::HostLine& line) {
    const std::lock_guard lock(mutex_);
    if (!hostFiles_.insert(line.file).second)
        return;
    if (const rules::Location location = checker_.locate(line); location.text)
        keepSource(line.file, location.file, *location.text);
}

void RunKeeper::update(const adapters::RunProgress& progress, std::span<const rules::Finding> fresh) {
    const std::lock_guard lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    if (fresh.empty() && (progress == record_.progress || now < saved_ + kTimeBetweenSaves))
        return;
    saved_ = now;
    record_.progress = progress;
    std::optional<rules::Report>& found = record_.pending.found;
    if (progress.dpus != 0 || !fresh.empty())
        (found ? *found : found.emplace()).absorb({.findings = {fresh.begin(), fresh.end()}});
    try {
        saveMeanwhile();
    } catch (const base::Error&) { // The last save says so, if the cause lasts.
    }
}

bool RunKeeper::hasJustFilledUp() {
    return !schedules_.empty() && schedules_.back().traces->isCut() && !std::exchange(wasFull_, true);
}

void RunKeeper::offerReport(rules::Report report) {
    // A source that is missing or edited may be mended before the run is looked at.
    const rules::Config* config = checker_.onlyConfig();
    if (!config || std::ranges::any_of(report.problems, &rules::Problem::isAboutSource))
        return;
    // The record has the others, and the editor knows its own config.
    std::erase_if(report.problems, [](const rules::Problem& problem) {
        return !isFoundAgain(problem) || problem.cause == ProblemCause::ConfigWarning;
    });
    report_ = adapters::textOfKeptReport(report, *config);
}

void RunKeeper::saveMeanwhile() {
    if (record_.holdsEarlierRun)
        record_.contents = folder_.earlier();
    if (record_.contents.traces.empty())
        record_.contents = {{record_.pending.project}};
    record_.pending.files.clear();
    std::set<std::string> others;
    std::ranges::set_difference(folder_.ownFiles(), check::filesListedBy(record_), std::inserter(others, others.end()));
    record_.pending.files = std::move(others);
    folder_.save(record_);
}

/// The names change one by one. Meanwhile the record lists the files of both runs, and stands for this one's findings.
void RunKeeper::publishTraces() {
    std::erase_if(schedules_, [](const Schedule& schedule) { return !schedule.isKept; });
    for (const Schedule& schedule : schedules_)
        schedule.traces->claimNames();
    const std::string report = report_.empty() ? "" : folder_.keepBytes(report_);
    const RunRecord::Contents earlier = std::exchange(record_.contents, {});
    record_.holdsEarlierRun = false;
    try {
        saveMeanwhile();
    } catch (const base::Error&) {
        record_.contents = earlier;
        record_.holdsEarlierRun = true;
        throw;
    }
    RunRecord::Contents contents{static_cast<const RunRecord::Inputs&>(record_.pending)};
    for (const Schedule& schedule : schedules_)
        schedule.traces->publish(contents, schedule.seed, schedule.hostFails);
    contents.report = report;
    record_.contents = std::move(contents);
    record_.pending = {};
}

std::optional<std::uint64_t> RunKeeper::finish(rules::Report& report, const adapters::RunProgress& progress) {
    const std::lock_guard lock(mutex_);
    const bool hasTraces = !schedules_.empty() && schedules_.front().isKept && !schedules_.front().traces->empty();
    record_.pending.found = rules::Report{.findings = report.findings};
    bool isPublished = false;
    try {
        if (hasTraces && !failure_) {
            publishTraces();
            isPublished = true;
        }
    } catch (const base::Error& error) {
        failure_ = error.what();
    }
    schedules_.clear();
    if (failure_)
        report.problems.push_back({.message = *failure_});
    if (report.findings.empty())
        record_.pending = {{record_.pending.project}};

    record_.progress = progress;
    record_.progress.findings = report.findings.size();
    if (!report.simulators.empty())
        record_.simulator = report.simulators.size() == 1 ? *report.simulators.begin() : "both";
    describeEnd(record_, report, isPublished);
    record_.pending.files.clear();
    folder_.removeUnlisted(record_);
    try {
        saveMeanwhile();
    } catch (const base::Error& error) {
        if (error.what() != failure_)
            report.problems.push_back({.message = error.what()});
    }
    folder_.removeDrafts();
    if (!isPublished)
        return std::nullopt;
    if (record_.contents.reachedLimit != 0)
        report.problems.push_back(problem::keptInPart(folder_.path(), allowance_.limit, true));
    return folder_.size();
}

} // namespace dpucheck::live
