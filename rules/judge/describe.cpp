#include "rules/judge/describe.h"

#include "base/text.h"
#include "rules/fields/host_trail.h"
#include "rules/fields/object_part.h"

namespace dpucheck::rules {
namespace {

bool writes(const engine::Event& event) {
    switch (event.kind) {
    case engine::EventKind::Access: return static_cast<const engine::AccessEvent&>(event).write;
    case engine::EventKind::Dma: return static_cast<const engine::DmaEvent&>(event).write;
    case engine::EventKind::Transfer: return static_cast<const engine::TransferEvent&>(event).toDpu;
    default: return event.kind == engine::EventKind::Race;
    }
}

Subject::Bytes bytesAt(std::int64_t address, std::int64_t size) {
    return {static_cast<std::uint32_t>(address), static_cast<std::uint32_t>(size)};
}

void addParticulars(Subject& subject, const Facts& facts) {
    const engine::Event& event = facts.event;
    const auto setPart = [&](std::int64_t address, std::int64_t size) {
        if (size > 0 && size < event.size)
            subject.part = bytesAt(address, size);
    };
    if (event.kind == engine::EventKind::Access) {
        const auto& access = static_cast<const engine::AccessEvent&>(event);
        subject.unmapped = access.region == engine::AccessEvent::Region::Unmapped;
        if (access.dma)
            setPart(access.excess.begin, access.excess.end - access.excess.begin);
    } else if (event.kind == engine::EventKind::Dma) {
        const auto& dma = static_cast<const engine::DmaEvent&>(event);
        subject.unmapped = dma.unmapped;
        subject.dma = {dma.askedWram, dma.askedMram};
        setPart(dma.excess.begin, dma.excess.end - dma.excess.begin);
    } else if (event.kind == engine::EventKind::Transfer) {
        const auto& transfer = static_cast<const engine::TransferEvent&>(event);
        setPart(transfer.firstUndefined, transfer.undefinedBytes);
    } else if (event.kind == engine::EventKind::Use) {
        if (const engine::Object& source = static_cast<const engine::UseEvent&>(event).mramObject;
            source.kind != engine::Object::Kind::None)
            subject.source = bytesAt(source.address, source.size);
    } else if (event.kind == engine::EventKind::Stack) {
        const auto& move = static_cast<const engine::StackEvent&>(event);
        const dpu::Address base = facts.vocabulary.program().stacks.at(event.tasklet).base;
        subject.stack = {event.tasklet, base, move.capacity, static_cast<std::uint32_t>(base + move.used)};
    }
}

Subject subjectOf(const Facts& facts) {
    const engine::Event& event = facts.event;
    const ObjectPart part{facts.vocabulary.program(), event.object, event.address, event.size};
    Subject subject;
    subject.object = part.name();
    subject.write = writes(event);
    addParticulars(subject, facts);
    if (event.size == 0 || event.space == dpu::Space::Cause)
        return subject;
    subject.space = event.space == dpu::Space::Mram ? "mram" : "wram";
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
        if (at.host)
            notes.push_back({render(note.text, facts), {.host = at.host->frames}});
        else if (at.variable)
            notes.push_back({render(note.text, facts), {{}, at.variable}});
        else if (at.site != engine::kNoSite)
            notes.push_back({render(note.text, facts), {facts.scene.callStack(at.site), nullptr}, note.showsCallers});
    }
    return notes;
}

} // namespace

Hit describeHit(const Rule& rule, const Trigger& trigger, Severity severity, const Facts& facts) {
    const engine::Event& event = facts.event;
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
    hit.place = {scene.callStack(at.site != engine::kNoSite ? at.site : event.site), at.variable,
                 at.host ? at.host->frames : std::vector<engine::HostStack::Frame>()};
    if (facts.host && facts.host->launch()) {
        hit.launcher = facts.host->launch();
        hit.hostLaunch = facts.host->launchNumber();
    }
    hit.notes = notesOf(trigger, facts);
    hit.subject = subjectOf(facts);
    if (event.isCurrent && event.tasklet != engine::kNoTasklet) {
        hit.variables = scene.variables(event.tasklet, engine::pcOf(event.site));
        hit.history = scene.history(event.tasklet);
    }
    hit.minCount = rule.minCount;
    hit.first = {facts.vocabulary.dpu(), event.tasklet, scene.launch(), scene.record(), scene.executeIndex()};
    hit.first.pc = engine::pcOf(event.site);
    if (event.kind == engine::EventKind::Race) {
        hit.first.otherTasklet = static_cast<const engine::RaceEvent&>(event).otherTasklet;
        hit.first.otherPc = engine::pcOf(static_cast<const engine::RaceEvent&>(event).other);
    }
    return hit;
}

} // namespace dpucheck::rules
