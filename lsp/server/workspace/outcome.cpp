#include "server/workspace/outcome.h"

#include "base/text.h"

#include <algorithm>

namespace dpucheck::server {
namespace {

Status statusOfCheck(std::size_t findings, std::size_t traces, const std::string& remark) {
    return {findings > 0 ? Status::State::Findings : Status::State::Clean,
            base::concat(findings > 0 ? base::counted(findings, "finding") : "No findings", " in ",
                         base::counted(traces, "trace"), '.', remark),
            findings, traces, remark};
}

} // namespace

void Status::recount(std::size_t count) {
    if (state == State::Clean || state == State::Findings)
        *this = statusOfCheck(count, traces, remark);
    findings = count;
}

OutcomeBuilder::OutcomeBuilder(std::filesystem::path project, std::vector<rules::Mistake> mistakes)
    : outcome_{.project = std::move(project), .mistakes = std::move(mistakes)} {}

void OutcomeBuilder::add(const std::filesystem::path& trace, rules::Report report, bool isBeingWritten) {
    const auto stale = std::ranges::find(report.problems, rules::Problem::Kind::StaleProgram, &rules::Problem::kind);
    if (stale != report.problems.end()) {
        stale_.push_back(*stale);
        return;
    }
    ++(isBeingWritten ? growing_ : settled_);
    if (isBeingWritten)
        std::erase_if(report.problems,
                      [](const rules::Problem& problem) { return problem.kind != rules::Problem::Kind::Note; });
    for (const rules::Finding& finding : report.findings)
        if (finding.location.file.empty())
            outcome_.traceOfRule.try_emplace(finding.rule, trace);
    sum_.absorb(std::move(report));
}

Outcome OutcomeBuilder::finish(const std::function<void(rules::Report&)>& conclude) && {
    if (settled_ + growing_ > 0) {
        const std::vector<rules::Problem> known = sum_.problems;
        conclude(sum_);
        if (growing_ > 0) // It is too early to say that no program ran.
            sum_.problems = known;
        if (growing_ > 0 || !stale_.empty()) // What was not checked may need the suppressions.
            std::erase_if(sum_.findings, [](const rules::Finding& finding) { return finding.isUnusedSuppression; });
    }
    outcome_.status = status(sum_);
    outcome_.findings = std::move(sum_.findings);
    for (rules::Finding& finding : sum_.silenced)
        if (finding.silence == rules::Silence::Comment && finding.count >= finding.minCount)
            outcome_.findings.push_back(std::move(finding));
    outcome_.profile = std::move(sum_.profile);
    outcome_.problems = std::move(sum_.problems);
    if (!stale_.empty() && growing_ == 0) {
        const rules::Problem notice = rules::problem::staleTracesSetAside(stale_.size(), stale_.front());
        outcome_.problems.push_back(notice);
        if (settled_ == 0) {
            outcome_.status = {Status::State::CouldNotCheck, notice.message};
        } else {
            outcome_.status.remark = base::concat(' ', notice.message);
            outcome_.status.message += outcome_.status.remark;
        }
    }
    return std::move(outcome_);
}

Status OutcomeBuilder::status(const rules::Report& report) const {
    using enum Status::State;
    const std::size_t count = report.findings.size();
    if (!outcome_.mistakes.empty()) {
        const rules::Mistake& first = outcome_.mistakes.front();
        return {CouldNotCheck,
                base::concat(first.file, first.line > 0 ? base::concat(':', first.line) : "", ": ", first.message),
                count};
    }
    if (growing_ > 0)
        return {Checking, base::concat("Following ", base::counted(growing_, "trace"), " still being written."), count};
    for (const rules::Problem& problem : report.problems)
        if (problem.kind != rules::Problem::Kind::Note)
            return {CouldNotCheck, problem.line(), count};
    if (settled_ == 0)
        return {NoTrace, "No trace yet. Run the program on the simulator, with UPMEM_TRACE_DIR set to a folder of "
                         "the project."};
    return statusOfCheck(count, settled_, "");
}

} // namespace dpucheck::server
