#include "rules/describe.h"

#include "rules/object_part.h"

namespace dpucheck {
namespace {

bool writes(const Event& event) {
    switch (event.kind) {
    case EventKind::Access: return static_cast<const AccessEvent&>(event).write;
    case EventKind::Dma: return static_cast<const DmaEvent&>(event).write;
    case EventKind::Transfer: return static_cast<const TransferEvent&>(event).toDpu;
    default: return event.kind == EventKind::Race;
    }
}

Subject subjectOf(const Facts& facts) {
    const Event& event = facts.event;
    const ObjectPart part{facts.vocabulary.program(), event.object, event.address, event.size};
    Subject subject;
    subject.object = part.name();
    subject.write = writes(event);
    if (event.size == 0 || event.space == Space::Cause)
        return subject;
    subject.space = event.space == Space::Mram ? "mram" : "wram";
    subject.address = event.address;
    subject.size = event.size;
    if (part.exists())
        subject.offset = part.offset();
    if (part.elementSize() != 0)
        subject.index = part.index();
    return subject;
}

std::vector<Hit::Note> notesOf(const Trigger& trigger, const Facts& facts) {
    std::vector<Hit::Note> notes;
    for (const Trigger::Note& note : trigger.notes) {
        if (note.when && !evaluateCondition(*note.when, facts))
            continue;
        const PlaceRef at = evaluatePlace(*note.at, facts);
        if (at.variable)
            notes.push_back({render(note.text, facts), {{}, at.variable}});
        else if (at.site != kNoSite)
            notes.push_back({render(note.text, facts), {facts.scene.callStack(at.site), nullptr}});
    }
    return notes;
}

} // namespace

Hit describeHit(const Rule& rule, const Trigger& trigger, Severity severity, const Facts& facts) {
    const Event& event = facts.event;
    const Scene& scene = facts.scene;
    const PlaceRef at = trigger.at ? evaluatePlace(*trigger.at, facts) : PlaceRef{};
    Hit hit;
    hit.rule = rule.id;
    hit.severity = severity;
    hit.event = event.kind;
    hit.message = render(trigger.message, facts);
    hit.label = render(trigger.label, facts);
    hit.help = render(trigger.help, facts);
    hit.program = &facts.vocabulary.program();
    hit.place = {scene.callStack(at.site != kNoSite ? at.site : event.site), at.variable};
    hit.notes = notesOf(trigger, facts);
    hit.subject = subjectOf(facts);
    if (event.isCurrent && event.tasklet != kNoTasklet) {
        hit.variables = scene.variables(event.tasklet);
        hit.history = scene.history(event.tasklet);
    }
    hit.minCount = rule.minCount;
    hit.first = {facts.vocabulary.dpu(), event.tasklet, scene.launch(), scene.record(), scene.executeIndex()};
    return hit;
}

} // namespace dpucheck
