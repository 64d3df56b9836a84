#include "server/outcome.h"

#include "engine/text.h"

#include <algorithm>

namespace dpucheck {
namespace {

std::string findingsInWords(std::size_t count) {
    return count > 0 ? counted(count, "finding") : "No findings";
}

} // namespace

void Status::recount(std::size_t count) {
    if (state == State::Clean || state == State::Findings) {
        state = count > 0 ? State::Findings : State::Clean;
        message.replace(0, findingsInWords(findings).size(), findingsInWords(count));
    }
    findings = count;
}

OutcomeBuilder::OutcomeBuilder(std::filesystem::path project, std::vector<Mistake> mistakes)
    : outcome_{.project = std::move(project), .mistakes = std::move(mistakes)} {}

void OutcomeBuilder::add(const std::filesystem::path& trace, Report report, bool isBeingWritten) {
    const auto stale = std::ranges::find(report.problems, Problem::Kind::StaleProgram, &Problem::kind);
    if (stale != report.problems.end()) {
        stale_.push_back(*stale);
        return;
    }
    ++(isBeingWritten ? growing_ : settled_);
    if (isBeingWritten)
        std::erase_if(report.problems, [](const Problem& problem) { return problem.kind != Problem::Kind::Note; });
    for (const Finding& finding : report.findings)
        if (finding.location.file.empty())
            outcome_.traceOfRule.try_emplace(finding.rule, trace);
    sum_.absorb(std::move(report));
}

Outcome OutcomeBuilder::finish(const std::function<void(Report&)>& conclude) && {
    if (settled_ + growing_ > 0) {
        const std::vector<Problem> known = sum_.problems;
        conclude(sum_);
        if (growing_ > 0) // It is too early to say that no program ran.
            sum_.problems = known;
        if (growing_ > 0 || !stale_.empty()) // What was not checked may need the suppressions.
            std::erase_if(sum_.findings, [](const Finding& finding) { return finding.rule == kUnusedSuppression; });
    }
    outcome_.status = status(sum_);
    outcome_.findings = std::move(sum_.findings);
    for (Finding& finding : sum_.silenced)
        if (finding.silence == Silence::Comment && finding.count >= finding.minCount)
            outcome_.findings.push_back(std::move(finding));
    outcome_.profile = std::move(sum_.profile);
    outcome_.problems = std::move(sum_.problems);
    if (!stale_.empty() && growing_ == 0) {
        const Problem notice{.kind = Problem::Kind::StaleProgram,
                             .message = concat("Set aside ", counted(std::ssize(stale_), "trace"),
                                               " of an older build. ", describe(stale_.front()))};
        outcome_.problems.push_back(notice);
        if (settled_ == 0)
            outcome_.status = {Status::State::CouldNotCheck, notice.message};
        else
            outcome_.status.message += concat(" ", notice.message);
    }
    return std::move(outcome_);
}

Status OutcomeBuilder::status(const Report& report) const {
    using enum Status::State;
    const std::size_t count = report.findings.size();
    if (!outcome_.mistakes.empty()) {
        const Mistake& first = outcome_.mistakes.front();
        return {CouldNotCheck, concat(first.file, first.line > 0 ? concat(':', first.line) : "", ": ", first.message),
                count};
    }
    if (growing_ > 0)
        return {Checking, concat("Following ", counted(growing_, "trace"), " still being written."), count};
    for (const Problem& problem : report.problems)
        if (problem.kind != Problem::Kind::Note)
            return {CouldNotCheck, describe(problem), count};
    if (settled_ == 0)
        return {NoTrace, "No trace yet. Run the program on the simulator, with UPMEM_TRACE_DIR set to a folder of "
                         "the project."};
    return {count > 0 ? Findings : Clean, concat(findingsInWords(count), " in ", counted(settled_, "trace"), "."),
            count};
}

std::string describe(const Problem& problem) {
    return problem.file.empty() ? problem.message : concat(problem.file, ": ", problem.message);
}

} // namespace dpucheck
