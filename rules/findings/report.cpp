#include "rules/findings/report.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace dpucheck::rules {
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
    return std::forward_as_tuple(one.location, anchorOf(one), one.rule, one.silence) <
           std::forward_as_tuple(other.location, anchorOf(other), other.rule, other.silence);
}

/// Whose texts are shown. Beyond the record, the fields only keep a tie from depending on the order of arrival.
bool outranks(const Finding& one, const Finding& other) {
    if (one.first.seed != other.first.seed)
        return one.first.seed < other.first.seed;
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
    into.count = into.first.seed == from.first.seed ? into.count + from.count : std::max(into.count, from.count);
    if (from.failsUnder)
        into.failsUnder = std::min(into.failsUnder.value_or(*from.failsUnder), *from.failsUnder);
    unite(into.tasklets, from.tasklets);
    unite(into.dpus, from.dpus);
    unite(into.objects, from.objects);
}

void add(std::vector<Finding>& sorted, Finding finding) {
    const auto at = std::ranges::lower_bound(sorted, finding, comesBefore);
    if (at == sorted.end() || comesBefore(finding, *at))
        sorted.insert(at, std::move(finding));
    else
        merge(*at, std::move(finding));
}

/// Takes back what `conclude` did.
void reopen(Report& report) {
    std::erase_if(report.findings, [](const Finding& finding) { return finding.isUnusedSuppression; });
    for (Finding& finding : std::exchange(report.belowMinCount, {}))
        add(report.findings, std::move(finding));
}

} // namespace

bool Report::complete() const {
    return std::ranges::all_of(problems, [](const Problem& problem) {
        return problem.kind == Problem::Kind::Note && problem.cause != Problem::Cause::StoppedOnError;
    });
}

bool Report::stoppedOnError() const {
    return !complete() &&
           std::ranges::all_of(problems, [](const Problem& problem) { return problem.kind == Problem::Kind::Note; });
}

void Report::absorbSchedule(Report other) {
    other.traces = 0;
    other.dpus.clear();
    other.profile = {};
    absorb(std::move(other));
}

void Report::setSeed(std::optional<std::uint64_t> seed) {
    for (std::vector<Finding>* list : {&findings, &belowMinCount, &silenced})
        for (Finding& finding : *list)
            finding.first.seed = seed;
}

void Report::markRacesAsDecisive(std::uint64_t seed) {
    for (Finding& finding : findings)
        if (finding.event == engine::EventKind::Race)
            finding.failsUnder = seed;
}

void Report::absorb(Report other) {
    traces += other.traces;
    instructions += other.instructions;
    dpus.merge(other.dpus);
    simulators.merge(other.simulators);
    std::ranges::sort(problems);
    profile.absorb(other.profile);
    reopen(*this);
    for (std::vector<Finding>* list : {&other.findings, &other.belowMinCount, &other.silenced})
        for (Finding& finding : *list)
            if (std::vector<Finding>& into = finding.silence == Silence::None ? findings : silenced;
                !finding.isUnusedSuppression)
                add(into, std::move(finding));
    for (Silencer& silencer : other.silencers) {
        const auto at = std::ranges::lower_bound(silencers, silencer.hint, comesBefore, &Silencer::hint);
        if (at == silencers.end() || comesBefore(silencer.hint, at->hint))
            silencers.insert(at, std::move(silencer));
        else
            at->used = at->used || silencer.used;
    }
    for (Problem& problem : other.problems) {
        const auto at = std::ranges::lower_bound(problems, problem);
        if (at == problems.end() || *at != problem)
            problems.insert(at, std::move(problem));
        else
            at->cause = std::max(at->cause, problem.cause);
    }
}

void Report::conclude() {
    reopen(*this);
    for (Finding& finding : std::exchange(findings, {}))
        (finding.count < finding.minCount ? belowMinCount : findings).push_back(std::move(finding));
    if (complete())
        for (const Silencer& silencer : silencers)
            if (!silencer.used)
                add(findings, silencer.hint);
}

std::size_t Report::countSilenced(Silence silence) const {
    return std::ranges::count_if(silenced, [&](const Finding& finding) {
        return finding.silence == silence && finding.count >= finding.minCount;
    });
}

} // namespace dpucheck::rules
