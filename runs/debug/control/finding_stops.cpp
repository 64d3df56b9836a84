#include "debug/control/finding_stops.h"

#include "debug/time/touch.h"

namespace dpucheck::debug {
namespace {

/// The latest time, up to the finding, that the tasklet ran that instruction; for a race, on the bytes in question.
Found lastRunOf(Timeline& timeline, const rules::Finding& finding, int id, dpu::Pc wanted,
                const std::stop_token& stop = {}) {
    const rules::Subject& subject = finding.subject;
    const dpu::Span bytes =
        dpu::spanOf(subject.space == "mram" ? dpu::Space::Mram : dpu::Space::Wram, subject.address, subject.size);
    const auto matches = [&](const engine::StateView& state, const engine::Tasklet& tasklet, dpu::Pc pc) {
        if (pc != wanted || tasklet.id != id)
            return false;
        const Touch touch = touchOf(tasklet, state.code()->at(pc).instruction);
        return finding.event != engine::EventKind::Race || (touch.read.empty() && touch.written.empty()) ||
               touch.read.overlaps(bytes) || touch.written.overlaps(bytes);
    };
    const auto candidates = [&](const check::Executable& executable) {
        return wanted < executable.program->code.size() ? std::vector{wanted} : std::vector<dpu::Pc>();
    };
    return timeline.findLast({.step = matches, .candidates = candidates, .seesSpinning = true}, 0,
                             finding.first.record + 1, stop);
}

Stop stopOf(Timeline& timeline, const rules::Finding& finding) {
    using enum engine::EventKind;
    const rules::Occurrence& first = finding.first;
    Stop stop{Stop::Reason::Finding, std::min(first.record, timeline.end()), first.tasklet};
    if (finding.event == Transfer || finding.event == Rerun || finding.event == LaunchEnd)
        stop.tasklet = engine::kNoTasklet;
    if (stop.tasklet == engine::kNoTasklet)
        return stop;
    if (finding.event == Wait || finding.event == Loop) {
        stop.record = std::min(first.record + 1, timeline.end());
        return stop;
    }
    if (finding.event == Stack) { // The frame that is too large exists only afterwards.
        const auto isOfTasklet = [&](const engine::StateView&, const engine::Tasklet& tasklet, dpu::Pc) {
            return tasklet.id == first.tasklet;
        };
        const Found next = timeline.findFirst({.step = isOfTasklet}, first.record + 1, timeline.end());
        stop.record = next ? next.record : stop.record;
        return stop;
    }
    timeline.seek(stop.record);
    const std::optional<engine::StateView> state = timeline.state();
    if (finding.event != Race && state && state->tasklet(first.tasklet).pc == first.pc)
        return stop;
    const Found run = lastRunOf(timeline, finding, first.tasklet, first.pc);
    stop.record = run ? run.record : stop.record;
    return stop;
}

} // namespace

std::vector<Stop> stopsOfFindings(Timeline& timeline) {
    std::multimap<std::uint64_t, const rules::Finding*> inOrder;
    for (const rules::Finding& finding : timeline.report().findings)
        if (!finding.isUnusedSuppression)
            inOrder.emplace(finding.first.record, &finding);
    std::map<std::uint64_t, Stop> byRecord;
    for (const auto& [record, finding] : inOrder) {
        const Stop stop = stopOf(timeline, *finding);
        byRecord.try_emplace(stop.record, stop).first->second.findings.push_back(finding);
    }
    std::vector<Stop> stops;
    for (auto& [record, stop] : byRecord) {
        for (const rules::Finding* finding : stop.findings)
            stop.message += (stop.message.empty() ? "" : "\n") + finding->message;
        stops.push_back(std::move(stop));
    }
    return stops;
}

std::optional<Stop> otherSideOf(Timeline& timeline, const rules::Finding& race, const std::stop_token& stop) {
    const Found found = lastRunOf(timeline, race, race.first.otherTasklet, race.first.otherPc, stop);
    if (!found)
        return std::nullopt;
    return Stop{.reason = Stop::Reason::Finding,
                .record = found.record,
                .tasklet = found.tasklet,
                .message = "the other side: " + race.message,
                .findings = {&race}};
}

} // namespace dpucheck::debug
