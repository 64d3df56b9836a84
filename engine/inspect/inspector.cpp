#include "engine/inspect/scalars.h"
#include "engine/state/machine_state.h"

#include <bit>
#include <set>

namespace dpucheck::engine {

const Program& Inspector::program() const {
    return state_.program();
}

std::vector<Pc> Inspector::callStack(Site site) const {
    std::vector<Pc> calls;
    for (; site != kNoSite; site = state_.contexts.callerOf(site))
        calls.push_back(pcOf(site));
    return calls;
}

Pc Inspector::userPc(Site site) const {
    return state_.contexts.userPc(site);
}

bool Inspector::holds(int tasklet, std::string_view mutex) const {
    bool found = false;
    state_.locks.forEach([&](const Lock& lock) {
        if (lock.holder == tasklet && tasklet != kNoTasklet &&
            (lock.kind == LockKind::Mutex || lock.kind == LockKind::Virtual))
            found |= mutex.empty() || lock.name.symbol == mutex || lock.name.family() == mutex;
    });
    return found;
}

std::vector<VariableValue> Inspector::variables(int id, Pc pc) const {
    const std::optional<UserFrame> frame = userFrameOf(state_, state_.tasklets.at(id), pc);
    if (!frame)
        return {};
    std::vector<VariableValue> values;
    const auto add = [&](NamedVariable named) {
        const Variable& variable = *named.variable;
        if (const std::optional<Scalar> scalar = scalarOf(state_, *frame, named))
            values.push_back({variable.name, valueAsC(variable.type, scalar->number, variable.type->size),
                              scalar->number, scalar->source == Scalar::Source::Memory});
    };
    const Slot& slot = state_.program().code[frame->pc];
    std::multiset<std::string_view> locals;
    for (const Local& local : slot.function->locals) {
        if (local.function != slot.userScope()->function || !local.isInScope(frame->pc))
            continue;
        locals.insert(local.name);
        add({&local, true});
    }
    std::erase_if(values, [&](const VariableValue& value) { return locals.count(value.name) > 1; });
    for (const Global& global : state_.program().globals)
        if (!global.runtime && !locals.contains(global.name) &&
            std::ranges::count(state_.program().globals, global.name, &Global::name) == 1)
            add({&global, false});
    return values;
}

std::vector<HistoryLine> Inspector::history(int tasklet) const {
    return state_.history && tasklet != kNoTasklet ? state_.history->of(tasklet) : std::vector<HistoryLine>{};
}

std::uint32_t Inspector::launch() const {
    return state_.scheduler.launch();
}

} // namespace dpucheck::engine
