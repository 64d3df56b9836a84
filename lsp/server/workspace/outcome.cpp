#include "server/workspace/outcome.h"

#include "adapters/report/phrases.h"
#include "base/text.h"
#include "check/config_warnings.h"
#include "check/problems.h"
#include "server/workspace/problems.h"

#include <algorithm>

namespace dpucheck::server {
namespace {

bool isFailure(const rules::Problem& problem) {
    return problem.kind != rules::Problem::Kind::Note;
}

} // namespace

Status statusOf(std::span<const Outcome> outcomes, std::size_t findings, const std::string& changed) {
    using enum Status::State;
    if (outcomes.empty())
        return {NoTrace, "No folder is open."};
    const Outcome& worst = *std::ranges::max_element(outcomes, {}, [](const Outcome& one) { return one.status.state; });
    Status status = worst.status;
    status.findings = findings;
    if (status.state == Clean) {
        std::uint64_t traces = 0;
        for (const Outcome& outcome : outcomes)
            traces += outcome.report.traces;
        status.state = findings > 0 ? Findings : Clean;
        status.message = base::concat(findings > 0 ? base::counted(findings, "finding") : "No findings", " in ",
                                      base::counted(traces, "trace"), '.');
        if (!changed.empty())
            status.message += base::concat(" But ", changed, " has changed since that run; run the program again.");
        status.isStale = findings == 0 && !changed.empty();
        status.state = status.isStale ? CouldNotCheck : status.state;
    } else if (outcomes.size() > 1) {
        status.message = base::concat(worst.project.filename().native(), ": ", status.message);
    }
    return status;
}

TimedRun lastTimedRun(std::span<const Outcome> outcomes) {
    TimedRun last;
    for (const Outcome& outcome : outcomes)
        for (const auto& [written, profile] : outcome.profiles)
            if (!profile.time.empty() && (!last.outcome || written > last.written))
                last = {&outcome, &profile, written};
    return last;
}

OutcomeBuilder::OutcomeBuilder(std::filesystem::path project, std::shared_ptr<const rules::Config> config,
                               std::vector<rules::Mistake> mistakes)
    : outcome_{.project = std::move(project), .config = std::move(config), .mistakes = std::move(mistakes)} {
    addProblems(check::problemsOfWarnings(*outcome_.config));
}

void OutcomeBuilder::addTrace(rules::Report report, bool isBeingWritten) {
    const auto stale = std::ranges::find(report.problems, rules::Problem::Kind::StaleProgram, &rules::Problem::kind);
    if (stale != report.problems.end())
        return stale_.push_back(*stale);
    ++(isBeingWritten ? growing_ : settled_);
    if (isBeingWritten)
        std::erase_if(report.problems, isFailure);
    outcome_.report.absorb(std::move(report));
}

void OutcomeBuilder::addRecord(const check::KeptRun& run, rules::Report report) {
    ++settled_;
    const adapters::RunRecord& record = run.record();
    if (run.isUnderWay()) {
        report.problems.clear();
        outcome_.runsUnderWay.emplace_back(run.folder(), record.token);
        running_ = {Status::State::Running,
                    base::concat("Running ", record.name,
                                 record.progress.dpus == 0 ? "" : ": " + adapters::progressPhrase(record.progress)),
                    0, record.progress};
    } else if (const auto failure = std::ranges::find_if(report.problems, isFailure);
               failure != report.problems.end()) {
        failure_ = *failure;
    }
    outcome_.report.absorb(std::move(report));
}

void OutcomeBuilder::addProblems(std::vector<rules::Problem> problems) {
    outcome_.report.absorb({.problems = std::move(problems)});
}

void OutcomeBuilder::addProfile(std::filesystem::file_time_type written, rules::Profile profile) {
    outcome_.profiles.emplace(written, std::move(profile));
}

Outcome OutcomeBuilder::finish() && {
    rules::Report& report = outcome_.report;
    const bool isOver = growing_ == 0 && !running_;
    if (isOver && !stale_.empty())
        addProblems({problem::staleTracesSetAside(stale_.size(), stale_.front())});
    if (isOver && settled_ > 0 && report.traces == 0 && report.complete())
        addProblems({problem::nothingRan("")});
    if (!isOver) // What is yet to come may need them.
        report.silencers.clear();
    report.conclude();
    for (const rules::Problem& problem : report.problems)
        if (problem.cause == rules::Problem::Cause::EditedSource)
            addChanged(problem.file);
    outcome_.status = status();
    if (outcome_.status.state == Status::State::NoTrace || !isOver)
        std::erase_if(report.problems,
                      [](const auto& problem) { return problem.cause == rules::Problem::Cause::NoTrace; });
    return std::move(outcome_);
}

Status OutcomeBuilder::status() const {
    using enum Status::State;
    if (running_)
        return *running_;
    if (!outcome_.mistakes.empty()) {
        const rules::Mistake& first = outcome_.mistakes.front();
        return {CouldNotCheck,
                base::concat(first.file, first.line > 0 ? base::concat(':', first.line) : "", ": ", first.message)};
    }
    if (growing_ > 0)
        return {Checking, base::concat("Following ", base::counted(growing_, "trace"), " still being written.")};
    if (failure_)
        return {CouldNotCheck, failure_->lineInEditor()};
    const bool hasTraces = settled_ > 0 || !stale_.empty();
    for (const rules::Problem& problem : outcome_.report.problems)
        if (isFailure(problem) && (hasTraces || problem.cause != rules::Problem::Cause::NoTrace))
            return {CouldNotCheck, problem.lineInEditor()};
    if (hasTraces)
        return {Clean};
    const auto lacking = std::ranges::find_if(outcome_.report.problems, isFailure);
    return {NoTrace,
            lacking != outcome_.report.problems.end()
                ? lacking->lineInEditor()
                : "No trace yet. Run the program on the simulator, and keep its traces in a folder of the project."};
}

} // namespace dpucheck::server
