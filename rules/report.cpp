#include "rules/report.h"

#include <algorithm>
#include <tuple>

namespace dpucheck {
namespace {

/// Without a line, only the instruction or else the variable tells two findings apart.
std::pair<std::uint32_t, std::string_view> anchorOf(const Finding& finding) {
    if (finding.location.line != 0)
        return {};
    if (finding.stack.empty())
        return {0, finding.subject.object};
    return {finding.stack.front().address, finding.stack.front().function};
}

bool comesBefore(const Finding& one, const Finding& other) {
    return std::forward_as_tuple(one.location, anchorOf(one), one.rule) <
           std::forward_as_tuple(other.location, anchorOf(other), other.rule);
}

/// Whose texts are shown. Beyond the record, the fields only keep a tie from depending on the order of arrival.
bool outranks(const Finding& one, const Finding& other) {
    if (one.kept != other.kept)
        return one.kept > other.kept;
    const auto key = [](const Finding& finding) {
        return std::tie(finding.first.dpu, finding.first.record, finding.first.launch, finding.first.tasklet,
                        finding.message, finding.label, finding.help, finding.subject.address);
    };
    return key(one) < key(other);
}

template <typename Item>
void unite(std::set<Item>& into, std::set<Item>& from) {
    if (into.size() < from.size())
        into.swap(from);
    into.merge(from);
}

void merge(Finding& into, Finding from) {
    if (outranks(from, into))
        std::swap(into, from);
    into.severity = std::max(into.severity, from.severity);
    into.minCount = std::max(into.minCount, from.minCount);
    into.count += from.count;
    unite(into.tasklets, from.tasklets);
    unite(into.dpus, from.dpus);
}

} // namespace

bool Report::complete() const {
    return std::ranges::all_of(problems, [](const Problem& problem) { return problem.kind == Problem::Kind::Note; });
}

void Report::absorb(Report other) {
    traces += other.traces;
    instructions += other.instructions;
    for (Finding& finding : other.findings) {
        const auto at = std::ranges::lower_bound(findings, finding, comesBefore);
        if (at == findings.end() || comesBefore(finding, *at))
            findings.insert(at, std::move(finding));
        else
            merge(*at, std::move(finding));
    }
    for (Problem& problem : other.problems) {
        const auto at = std::ranges::lower_bound(problems, problem);
        if (at == problems.end() || *at != problem)
            problems.insert(at, std::move(problem));
    }
}

} // namespace dpucheck
