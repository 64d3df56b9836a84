#include "rules/judge/tally.h"

#include "rules/judge/describe.h"

#include <algorithm>

namespace dpucheck::rules {
namespace {

Severity severityOf(const Check& check, const Facts& facts) {
    for (const Trigger::Escalation& escalation : check.trigger->escalations)
        if (evaluateCondition(*escalation.when, facts))
            return escalation.severity;
    return check.rule->severity;
}

bool onlyReads(const engine::Event& event, dpu::Space space) {
    if (event.kind == engine::EventKind::Dma)
        return static_cast<const engine::DmaEvent&>(event).write == (space == dpu::Space::Wram);
    return event.kind == engine::EventKind::Access && !static_cast<const engine::AccessEvent&>(event).write;
}

bool touches(const engine::Event& event, const SpanSet& spans) {
    return std::ranges::any_of(event.touched, [&](const dpu::Span& span) { return spans.overlaps(span); });
}

} // namespace

void Tally::Marks::add(const dpu::Span& span, const engine::Event& cause) {
    spans.add(span);
    (onlyReads(cause, span.space) ? reads[cause.site] : written).add(span);
}

bool Tally::Marks::cover(const engine::Event& event) const {
    if (everything || event.kind != engine::EventKind::Race)
        return everything || touches(event, spans);
    const auto& race = static_cast<const engine::RaceEvent&>(event);
    const auto read = race.otherWrites ? reads.end() : reads.find(race.other);
    return touches(event, written) || (read != reads.end() && touches(event, read->second));
}

void Tally::add(const std::vector<const Check*>& matches, const Facts& facts, SiteRecord& site) {
    if (const std::uint64_t record = facts.scene.record(); record != record_) {
        closeInstruction();
        record_ = record;
    }
    // A match that is dropped still outranks and hides: silencing a cause must not release its effects.
    for (const Check* check : matches)
        for (const std::size_t rule : check->outranks)
            if (rule != check->index && !isOutranked(rule))
                outranked_.emplace_back(rule, check->index);
    for (const Check* check : matches)
        consider(*check, facts, site);
    for (const Check* check : matches)
        mark(*check, facts);
}

void Tally::consider(const Check& check, const Facts& facts, SiteRecord& site) {
    const engine::Event& event = facts.event;
    const Trigger& trigger = *check.trigger;
    const RuleMarks& marks = marks_[check.index];
    if (isOutranked(check.index))
        return creditOutrankers(check.index);
    if (marks.byOthers.cover(event))
        return hiders_.insert(marks.others.begin(), marks.others.end());
    const auto isRepeat = [&](const SiteRecord::Shortcut& earlier) { return earlier.rule == check.index; };
    if (marks.byItself.cover(event) && std::ranges::none_of(site.shortcuts, isRepeat))
        return;

    const Severity severity = severityOf(check, facts);
    const PlaceRef at = trigger.at ? evaluatePlace(*trigger.at, facts) : PlaceRef{};
    Pending match;
    match.rule = check.index;
    match.hit = findHit({check.index, event.object.variable, severity,
                         at.site != engine::kNoSite ? at.site : event.site, at.host ? at.host->line().line : 0},
                        facts, site);
    match.tasklets[0] = event.tasklet;
    if (event.kind == engine::EventKind::Race)
        match.tasklets[1] = static_cast<const engine::RaceEvent&>(event).otherTasklet;
    // Only now, so that the site is known as a repeat of what another tasklet did there.
    if (config_.onlyTasklet && std::ranges::count(match.tasklets, *config_.onlyTasklet) == 0)
        return;
    // The events of one instruction, such as the two sides of a DMA, are one occurrence.
    match.counts = !event.isCurrent || std::ranges::count(pending_, match.hit, &Pending::hit) == 0;

    const Hit& hit = hits_[match.hit];
    const auto kept = trigger.keep ? std::optional(evaluateNumber(*trigger.keep, facts)) : std::nullopt;
    if (hit.count == 0 || kept > hit.kept) {
        match.description = std::make_unique<Hit>(describeHit(*check.rule, trigger, severity, facts));
        match.description->kept = kept;
    }
    pending_.push_back(std::move(match));
}

std::size_t Tally::findHit(SiteRecord::Shortcut wanted, const Facts& facts, SiteRecord& site) {
    for (const SiteRecord::Shortcut& known : site.shortcuts)
        if (known.rule == wanted.rule && known.variable == wanted.variable && known.severity == wanted.severity &&
            known.place == wanted.place && known.hostLine == wanted.hostLine)
            return known.hit;
    const Key key{&facts.vocabulary.program(),
                  pathOf(facts.scene.callStack(wanted.place), facts),
                  wanted.rule,
                  wanted.variable ? wanted.variable->name : "",
                  wanted.severity,
                  wanted.hostLine};
    const auto [entry, isNew] = indices_.emplace(key, hits_.size());
    if (isNew)
        hits_.emplace_back();
    wanted.hit = entry->second;
    site.shortcuts.push_back(wanted);
    return wanted.hit;
}

Tally::Path Tally::pathOf(std::vector<dpu::Pc> calls, const Facts& facts) const {
    const engine::Program& program = facts.vocabulary.program();
    std::vector<bool> within;
    within.reserve(config_.suppressions.size());
    for (const Suppression& entry : config_.suppressions)
        within.push_back(entry.isWithin(program, calls));
    const auto user = std::ranges::find_if(
        calls, [&](dpu::Pc pc) { return pc < program.code.size() && program.code[pc].userScope(); });
    calls.erase(user == calls.end() ? user : user + 1, calls.end());
    return {std::move(calls), std::move(within)};
}

void Tally::mark(const Check& check, const Facts& facts) {
    const auto marksOn = [&](std::size_t rule) -> Marks& {
        if (rule == check.index)
            return marks_[rule].byItself;
        marks_[rule].others.insert(check.index);
        return marks_[rule].byOthers;
    };
    if (check.trigger->touching.empty())
        for (const std::size_t rule : check.hides)
            marksOn(rule).everything = true;
    for (const ExpressionPtr& touching : check.trigger->touching) {
        const dpu::Span span = evaluateSpan(*touching, facts);
        for (const std::size_t rule : check.hides)
            marksOn(rule).add(span, facts.event);
    }
}

void Tally::creditOutrankers(std::size_t rule) {
    for (const auto& [loser, winner] : outranked_)
        if (loser == rule)
            hiders_.insert(winner);
}

std::set<std::string> Tally::hiders() const {
    std::set<std::string> ids;
    for (const std::size_t rule : hiders_)
        ids.insert(config_.rules[rule].id);
    for (const auto& [loser, winner] : outranked_)
        if (std::ranges::count(pending_, loser, &Pending::rule) != 0)
            ids.insert(config_.rules[winner].id);
    return ids;
}

std::size_t Tally::countPending(std::vector<Hit>& hits) const {
    std::size_t news = 0;
    for (const Pending& match : pending_) {
        if (isOutranked(match.rule))
            continue;
        Hit& hit = hits[match.hit];
        if (match.description && hit.count == 0) {
            hit = *match.description;
        } else if (match.description && match.description->kept > hit.kept) {
            Hit better = *match.description;
            better.count = hit.count;
            better.tasklets = hit.tasklets;
            better.first = hit.first;
            better.launcher = hit.launcher;
            better.hostLaunch = hit.hostLaunch;
            hit = std::move(better);
        }
        hit.count += match.counts ? 1 : 0;
        news += hit.count == hit.minCount ? 1 : 0;
        for (const int tasklet : match.tasklets)
            if (tasklet != engine::kNoTasklet)
                hit.tasklets.insert(tasklet);
    }
    return news;
}

std::size_t Tally::revision() const {
    return revision_ + std::ranges::count_if(pending_, [&](const Pending& match) {
               return !isOutranked(match.rule) && hits_[match.hit].count + 1 == hits_[match.hit].minCount;
           });
}

void Tally::closeInstruction() {
    revision_ += countPending(hits_);
    for (const Pending& match : pending_)
        creditOutrankers(match.rule);
    pending_.clear();
    outranked_.clear();
}

void Tally::startLaunch() {
    closeInstruction();
    marks_.clear();
}

std::vector<Hit> Tally::hits() const {
    std::vector<Hit> hits = hits_;
    countPending(hits);
    std::erase_if(hits, [](const Hit& hit) { return hit.count == 0; });
    return hits;
}

} // namespace dpucheck::rules
