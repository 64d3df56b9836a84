#include "rules/language/gate.h"

#include <algorithm>

namespace dpucheck::rules {
namespace {

bool anyMayMatch(const std::vector<const Trigger*>& triggers, const Assumption& assumption) {
    return std::ranges::any_of(triggers, [&](const Trigger* trigger) { return mayMatch(*trigger, assumption); });
}

} // namespace

bool mayMatch(const Trigger& trigger, const Assumption& assumption) {
    return (!trigger.when || possibleValues(*trigger.when, assumption).mayHold()) &&
           std::ranges::all_of(trigger.unless, [&](const ExpressionPtr& exception) {
               return possibleValues(*exception, assumption).mayFail();
           });
}

Gate::Gate(const Vocabulary& vocabulary, const std::vector<const Trigger*>& triggers) : vocabulary_(vocabulary) {
    Assumption withoutObject = loadOrStore();
    withoutObject.object = engine::Object::Kind::None;
    for (const Trigger* trigger : triggers) {
        if (!mayMatch(*trigger, {vocabulary, trigger->event, true}))
            continue;
        byEvent_[static_cast<std::size_t>(trigger->event)].push_back(trigger);
        // An access that has no object can be asked for only by its instruction.
        if (trigger->event == engine::EventKind::Access && mayMatch(*trigger, loadOrStore()))
            (mayMatch(*trigger, withoutObject) ? byInstruction_ : byObject_).push_back(trigger);
    }
}

Assumption Gate::loadOrStore() const {
    Assumption assumption(vocabulary_, engine::EventKind::Access, true);
    assumption.dma = false;
    return assumption;
}

bool Gate::wantsAccessesAt(dpu::Pc pc, bool write, std::uint32_t size) const {
    const std::vector<engine::Slot>& code = vocabulary_.program().code;
    Assumption assumption = loadOrStore();
    assumption.slot = pc < code.size() ? &code[pc] : nullptr;
    assumption.write = write;
    assumption.size = size;
    return anyMayMatch(byInstruction_, assumption);
}

bool Gate::wantsAccessesTo(engine::Object::Kind kind, const engine::Global* global) const {
    Assumption assumption = loadOrStore();
    assumption.object = kind;
    assumption.global = global;
    return anyMayMatch(byObject_, assumption);
}

bool Gate::wantsOrdinary(engine::EventKind kind) const {
    const std::vector<const Trigger*>& triggers = byEvent_[static_cast<std::size_t>(kind)];
    Assumption assumption(vocabulary_, kind, true);
    assumption.dma = true;
    assumption.release = false;
    if (anyMayMatch(triggers, assumption))
        return true;
    assumption.release = true;
    return kind == engine::EventKind::Lock && anyMayMatch(triggers, assumption);
}

bool Gate::wantsOrdinaryStack(int tasklet, std::uint32_t capacity) const {
    Assumption assumption(vocabulary_, engine::EventKind::Stack, true);
    assumption.tasklet = tasklet;
    assumption.capacity = capacity;
    return anyMayMatch(byEvent_[static_cast<std::size_t>(engine::EventKind::Stack)], assumption);
}

} // namespace dpucheck::rules
