#include "rules/findings/report.h"

#include <algorithm>
#include <filesystem>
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
    if (one.isOfEarlierRun != other.isOfEarlierRun)
        return other.isOfEarlierRun;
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
    if (into.isOfEarlierRun != from.isOfEarlierRun)
        return;
    into.severity = std::max(into.severity, from.severity);
    into.minCount = std::max(into.minCount, from.minCount);
    into.count += into.first.seed == from.first.seed ? from.count : 0;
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

/// One build has a column for the call, and another only its line.
void joinNested(std::vector<Finding>& findings) {
    for (auto wide = findings.begin(); wide != findings.end();) {
        const auto isWithin = [&](const Finding& other) {
            const std::string &one = wide->subject.object, &two = other.subject.object;
            return other.fingerprint == wide->fingerprint && other.rule == wide->rule &&
                   other.silence == wide->silence && other.location != wide->location &&
                   wide->location.contains(other.location) && (one == two || one.empty() || two.empty());
        };
        const auto narrow = std::ranges::find_if(findings, isWithin);
        if (narrow == findings.end()) {
            ++wide;
            continue;
        }
        wide->location = narrow->location;
        wide->expression = narrow->expression;
        if (!wide->stack.empty() && !narrow->stack.empty())
            wide->stack.front().location = narrow->stack.front().location;
        merge(*narrow, std::move(*wide));
        wide = findings.erase(wide);
    }
}

/// The other DPUs' traces stop wherever the host was stopped, and the run is complete all the same.
void excuseCutTraces(Report& report) {
    const auto folderOf = [](const Problem& problem) { return std::filesystem::path(problem.file).parent_path(); };
    for (const Problem& ending : report.runEndings) {
        const auto isCut = [&](const Problem& problem) {
            return problem.kind == Problem::Kind::Unfinished && folderOf(problem) == folderOf(ending);
        };
        if (std::erase_if(report.problems, isCut) != 0)
            report.problems.push_back(ending);
    }
}

/// That a source is missing or edited is said once: as an error if that left code unjudged.
void dropRepeatedNotes(std::vector<Problem>& problems) {
    std::set<std::pair<Problem::Cause, std::string>> errors;
    for (const Problem& problem : problems)
        if (problem.kind != Problem::Kind::Note && problem.isAboutSource())
            errors.emplace(problem.cause, problem.file);
    std::erase_if(problems, [&](const Problem& problem) {
        return problem.kind == Problem::Kind::Note && errors.contains({problem.cause, problem.file});
    });
}

/// Takes back what `conclude` did.
void reopen(Report& report) {
    std::erase_if(report.findings, [](const Finding& finding) { return finding.isUnusedSuppression; });
    if (!std::ranges::is_sorted(report.findings, comesBefore))
        std::ranges::stable_sort(report.findings, comesBefore);
    for (Finding& finding : std::exchange(report.belowMinCount, {}))
        add(report.findings, std::move(finding));
}

} // namespace

bool Report::showsError() const {
    return std::ranges::count(findings, Severity::Error, &Finding::severity) != 0;
}

bool Report::needsLeads() const {
    return has(Problem::Cause::HostFailed) && !showsError();
}

bool Report::showsEndlessRun() const {
    return std::ranges::any_of(findings,
                               [](const Finding& one) { return one.completesRun && one.severity == Severity::Error; });
}

void Report::forEachFinding(const std::function<void(Finding&)>& visit) {
    for (std::vector<Finding>* list : {&findings, &belowMinCount, &silenced})
        std::ranges::for_each(*list, visit);
    for (Silencer& silencer : silencers)
        visit(silencer.hint);
}

void Report::rename(const std::function<std::string(const std::string&)>& nameOf) {
    const auto change = [&](std::string& name) { name = name.empty() ? name : nameOf(name); };
    forEachFinding([&](Finding& finding) {
        finding.forEachLocation([&](Location& location) { change(location.file); });
        change(finding.program);
    });
    for (Problem& problem : problems)
        if (!problem.isAboutHost())
            change(problem.file);
    for (Problem ending : std::exchange(runEndings, {})) {
        change(ending.file);
        runEndings.insert(std::move(ending));
    }
    for (const auto& [name, work] : std::exchange(profile.functions, {}))
        profile.functions[{name.file.empty() ? "" : nameOf(name.file), name.line, name.name}] = work;
    for (const auto& [name, program] : std::exchange(profile.programs, {}))
        profile.programs[nameOf(name)] = program;
    for (const auto& [name, file] : std::exchange(profile.files, {}))
        profile.files[nameOf(name)] = file;
    profile.time.rename(nameOf);
}

bool Report::complete() const {
    return std::ranges::all_of(problems, [](const Problem& problem) {
        return problem.kind == Problem::Kind::Note && problem.cause != Problem::Cause::StoppedOnError;
    });
}

bool Report::has(Problem::Cause cause) const {
    return std::ranges::count(problems, cause, &Problem::cause) != 0;
}

bool Report::stoppedOnError() const {
    return !complete() &&
           std::ranges::all_of(problems, [](const Problem& problem) { return problem.kind == Problem::Kind::Note; });
}

void Report::countAsFurtherSchedule() {
    traces = 0;
    dpus.clear();
    profile = {};
}

void Report::setSeed(std::optional<std::uint64_t> seed) {
    for (std::vector<Finding>* list : {&findings, &belowMinCount, &silenced})
        for (Finding& finding : *list)
            finding.first.seed = seed;
}

void Report::markAsOfEarlierRun() {
    for (std::vector<Finding>* list : {&findings, &belowMinCount, &silenced})
        for (Finding& finding : *list)
            finding.isOfEarlierRun = true;
}

void Report::markRacesAsDecisive(std::uint64_t seed) {
    for (Finding& finding : findings)
        if (finding.event == engine::EventKind::Race)
            finding.failsUnder = seed;
}

void Report::absorb(Report other) {
    traces += other.traces;
    instructions += other.instructions;
    isTimed |= other.isTimed;
    dpus.merge(other.dpus);
    simulators.merge(other.simulators);
    runEndings.merge(other.runEndings);
    hiders.merge(other.hiders);
    std::ranges::move(other.excused, std::back_inserter(excused));
    std::ranges::sort(problems);
    if (profile.functions.empty() && profile.files.empty()) {
        profile.functions.swap(other.profile.functions);
        profile.files.swap(other.profile.files);
    }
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
    joinNested(findings);
    joinNested(silenced);
    const auto setAside = [&](const auto& isQuiet) {
        for (Finding& finding : std::exchange(findings, {}))
            (isQuiet(finding) ? belowMinCount : findings).push_back(std::move(finding));
    };
    setAside([](const Finding& finding) { return finding.count < finding.minCount; });
    if (!has(Problem::Cause::HostFailed))
        setAside([](const Finding& finding) { return finding.isLead && finding.severity == Severity::Hint; });
    excuseCutTraces(*this);
    dropRepeatedNotes(problems);
    if (!showsError())
        problems.insert(problems.end(), excused.begin(), excused.end());
    std::ranges::sort(problems);
    problems.erase(std::unique(problems.begin(), problems.end()), problems.end());
    if (complete())
        for (const Silencer& silencer : silencers)
            if (!silencer.used)
                add(findings, silencer.hint);
    if (needsLeads())
        std::ranges::stable_sort(findings, std::greater(), [](const Finding& finding) {
            return finding.isLead ? 1 + static_cast<int>(finding.severity) : 0;
        });
}

std::size_t Report::countSilenced(Silence silence) const {
    return std::ranges::count_if(silenced, [&](const Finding& finding) {
        const bool isQuiet = finding.isLead && finding.severity == Severity::Hint;
        return finding.silence == silence && finding.count >= finding.minCount && !isQuiet;
    });
}

} // namespace dpucheck::rules
