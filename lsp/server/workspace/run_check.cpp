#include "server/workspace/run_check.h"

#include "base/error.h"
#include "check/problems.h"
#include "server/text/paths.h"

#include <algorithm>
#include <utility>

namespace dpucheck::server {
namespace {

namespace fs = std::filesystem;
using rules::Problem;

bool hasProblem(const rules::Report& report, Problem::Kind kind) {
    return std::ranges::count(report.problems, kind, &Problem::kind) != 0;
}

bool holdTheSame(const adapters::RunRecord& one, const adapters::RunRecord& other) {
    return one.contents == other.contents && one.pending.found.has_value() == other.pending.found.has_value();
}

} // namespace

void RunCheck::plan(const Setting& setting, const Paths& files, const Changes& changes, const Paths& beingWritten) {
    const bool isTampered =
        std::ranges::any_of(companions_, [&](const fs::path& file) { return changes.affect(file); });
    const bool isOtherRecord = readRecord(files, changes) || isTampered;
    const bool isRewritten = listTraces(files, changes, beingWritten);
    projectChanged_ |= changes.sources || changes.newProgram;
    const bool isNewRun = !checker_ || isOtherRecord || (isRewritten && projectChanged_);
    const bool isNewBuild = !isNewRun && programChanged(changes);
    if (!isNewRun && !isNewBuild && setting.config == config_ && !changes.everything &&
        (!changes.config || checker_->areConfigsCurrent()))
        return;
    if (isNewRun || isNewBuild || run_ || sourcesAreInDoubt()) {
        sources_ = std::make_shared<adapters::SourceCache>();
        projectChanged_ = false;
    }
    for (auto& [file, trace] : traces_)
        trace = {.isBeingWritten = trace.isBeingWritten, .isCleared = trace.isCleared};
    config_ = setting.config;
    checker_ = std::make_unique<check::Checker>(config_, check::CheckOptions{.project = setting.project,
                                                                             .sources = sources_,
                                                                             .usesNearestConfig = true,
                                                                             .profile = true,
                                                                             .advises = true});
    const auto isListed = [&](const adapters::RunRecord::Trace& trace) { return files.contains(folder_ / trace.file); };
    const bool isWanted = run_ && !(run_->isUnderWay() && run_->record().pending.found) &&
                          std::ranges::all_of(run_->record().contents.traces, isListed);
    keptReport_ = isWanted ? checker_->keptReportOf(*run_) : std::nullopt;
}

bool RunCheck::readRecord(const Paths& files, const Changes& changes) {
    const fs::path record = folder_ / adapters::kRunRecordName, real = resolved(folder_);
    const bool isWritten = changes.affect(resolved(record));
    isRecordCleared_ = !isWritten && ((isRecordCleared_ && !changes.everything) || changes.clear);
    if (checker_ && !isWritten && !changes.traces && !changes.everything && !(run_ && run_->isUnderWay()))
        return false;
    std::shared_ptr<const check::KeptRun> now = check::KeptRun::in(folder_);
    const auto isItsOwn = [&](const fs::path& file) {
        return file == record || now->entryOf(file) || now->supersedes(file);
    };
    if (now && std::ranges::none_of(files, isItsOwn))
        now.reset();
    const std::shared_ptr<const check::KeptRun> before = std::exchange(run_, now);
    build_ = now ? std::optional<BuildOfRun>(*now) : std::nullopt;
    companions_.clear();
    for (const fs::path& file : now && !now->isUnderWay() ? now->companions() : std::vector<fs::path>())
        companions_.insert(real / file.lexically_relative(folder_));
    return before && now ? !holdTheSame(before->record(), now->record()) : before != now;
}

bool RunCheck::listTraces(const Paths& files, const Changes& changes, const Paths& beingWritten) {
    std::erase_if(traces_, [&](const auto& entry) { return !files.contains(entry.first); });
    bool isWritten = false;
    Resolver resolve;
    for (const fs::path& file : files) {
        if (check::isRecordName(file) && (run_ || !changes.chosen.contains(file)))
            continue;
        Trace& trace = traces_[file];
        const fs::path real = resolve(file);
        const bool isOpen = beingWritten.contains(real);
        const bool wasOpen = std::exchange(trace.isBeingWritten, isOpen);
        trace.isCleared = (trace.isCleared && !changes.everything) || changes.clear;
        trace.isDue |= wasOpen && !isOpen;
        if (changes.affect(real)) {
            trace.isDue = true;
            trace.isCleared = false;
            isWritten |= !wasOpen; // Growth is no new run.
        }
    }
    return isWritten;
}

bool RunCheck::programChanged(const Changes& changes) const {
    const auto mayLackProgram = [](const auto& entry) {
        const Trace& trace = entry.second;
        return hasProblem(trace.report, Problem::Kind::Unchecked) ||
               hasProblem(trace.report, Problem::Kind::StaleProgram) || (trace.isDue && !trace.isBeingWritten);
    };
    // The checker lists the project once, so it cannot find a program that appeared later.
    return (changes.newProgram && !run_ && std::ranges::any_of(traces_, mayLackProgram)) ||
           std::ranges::any_of(checker_->executables(),
                               [&](const fs::path& file) { return changes.affect(resolved(file)); });
}

bool RunCheck::sourcesAreInDoubt() const {
    return std::ranges::any_of(checker_->problemsOfInputs(),
                               [](const Problem& problem) { return problem.isAboutSource(); }) ||
           std::ranges::any_of(traces_, [](const auto& entry) {
               return std::ranges::any_of(entry.second.report.problems, &Problem::isAboutSource);
           });
}

bool RunCheck::takesPart(const fs::path& file, const Trace& trace) const {
    return !trace.isCleared &&
           !(run_ && (run_->supersedes(file) || (trace.isDue && run_->isUnderWay() && !isCovered(file))));
}

void RunCheck::addJobs(std::vector<ReplayJob>& jobs) {
    for (auto& entry : traces_)
        if (entry.second.isDue && !isCovered(entry.first) && takesPart(entry.first, entry.second))
            jobs.push_back(
                {entry.first, std::bind_front(&RunCheck::advance, this, entry.first, std::ref(entry.second))});
}

void RunCheck::advance(const fs::path& file, Trace& trace, const std::stop_token& stop,
                       const check::TraceFollower::Progress& progress) {
    try {
        if (!trace.follower)
            trace.follower = std::make_unique<check::TraceFollower>(*checker_, file);
        trace.follower->update(stop, progress);
        if (stop.stop_requested())
            return;
        trace.report = trace.follower->report();
    } catch (const std::exception& error) {
        trace.follower.reset();
        trace.report = {
            .problems = {problem::unusableTrace(checker_->project().display(file), base::messageOf(error))}};
    }
    trace.isDue = false;
    // A replay's state is large, and a run may have thousands of traces.
    if (!trace.isBeingWritten)
        trace.follower.reset();
}

bool RunCheck::rejects(const fs::path& file) const {
    const auto found = traces_.find(file);
    if (found == traces_.end() || found->second.isDue || found->second.report.instructions != 0)
        return false;
    return std::ranges::any_of(found->second.report.problems, [](const Problem& problem) {
        return problem.cause == Problem::Cause::UnusableTrace || problem.kind == Problem::Kind::Unfinished;
    });
}

void RunCheck::giveWayTo(const std::vector<RunCheck*>& others) {
    isReplaced_ = build_ && std::ranges::any_of(others, [&](const RunCheck* other) {
                      return other->build_ && other->build_->replaces(*build_);
                  });
    // What became of a still later run in this folder is news all the same.
    isReplaced_ = isReplaced_ && !run_->isUnderWay() && !(run_->isOutdated() && isLatestOf(others));
}

bool RunCheck::isLatestOf(const std::vector<RunCheck*>& others) const {
    const auto timeOf = [](const RunCheck* run) {
        std::error_code ignored;
        return fs::last_write_time(run->folder_ / adapters::kRunRecordName, ignored);
    };
    return std::ranges::none_of(others, [&](const RunCheck* other) { return timeOf(other) > timeOf(this); });
}

void RunCheck::addTo(OutcomeBuilder& builder) {
    if (isReplaced_)
        return;
    const bool isUnderWay = run_ && run_->isUnderWay();
    if (!isUnderWay)
        profile_ = {};
    fs::file_time_type newest = fs::file_time_type::min();
    bool isShown = false, hasKeptReport = false;
    for (const auto& [file, trace] : traces_) {
        std::error_code ignored;
        newest = std::max(newest, fs::last_write_time(file, ignored));
        if (!takesPart(file, trace))
            continue;
        if (isCovered(file) && std::exchange(hasKeptReport, true))
            continue;
        rules::Report report = isCovered(file) ? keptReport_.value() : trace.report;
        if (run_ && !isCovered(file))
            run_->amend(file, report);
        else if (run_ && run_->isOutdated())
            report.markAsOfEarlierRun();
        if (!isUnderWay && !hasProblem(report, Problem::Kind::StaleProgram))
            profile_.absorb(report.profile);
        report.profile = {};
        builder.addTrace(std::move(report), trace.isBeingWritten);
        isShown = true;
    }
    if (run_ && (!isRecordCleared_ || isUnderWay)) {
        rules::Report report = checker_->reportOf(*run_, keptReport_.has_value());
        if (!isUnderWay)
            profile_.absorb(report.profile);
        report.profile = {};
        builder.addRecord(*run_, std::move(report));
        isShown = true;
    }
    if (isShown) {
        builder.addProblems(checker_->problemsOfInputs());
        builder.addProfile(newest, profile_);
        if (keptReport_ && !run_->record().contents.calls.empty())
            builder.addTimeline(newest, adapters::keptFileIn(folder_, run_->record().contents.calls.front().kept));
    }
    if (isShown && !isUnderWay) {
        builder.addSources(checker_->sourceTexts(run_.get()));
        for (const fs::path& program : build_ ? build_->rebuilt() : std::vector<fs::path>())
            builder.addChanged(checker_->project().display(program));
    }
}

void RunCheck::addInputs(Inputs& inputs) const {
    const fs::path record = resolved(folder_ / adapters::kRunRecordName);
    if (run_)
        inputs.traces.insert(record);
    if (run_ && run_->isUnderWay())
        inputs.recordsUnderWay.insert(record);
    Resolver resolve;
    for (const auto& [file, trace] : traces_)
        inputs.traces.insert(resolve(file));
    inputs.traces.insert(companions_.begin(), companions_.end());
    for (const fs::path& program : build_ ? build_->programs() : std::vector<fs::path>())
        if (std::error_code ignored; fs::is_regular_file(program, ignored))
            inputs.executables.insert(program);
    for (const fs::path& file : checker_ ? checker_->executables() : std::vector<fs::path>())
        if (std::error_code error; !fs::is_directory(file, error)) // A trace may name anything.
            inputs.executables.insert(resolved(file));
}

} // namespace dpucheck::server
