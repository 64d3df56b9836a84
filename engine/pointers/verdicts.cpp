#include "engine/pointers/verdicts.h"

namespace dpucheck::engine {
namespace {

Verdict askSource(const Code& code, Pc anchor, Pc access, const Variable& variable, const Variable* landing) {
    const auto mentions = [&](Pc pc) {
        return code.evidence() != nullptr && code.at(pc).isUsers ? code.evidence()->mentionsAt(pc) : std::nullopt;
    };
    const auto has = [](const std::vector<std::string>& names, const Variable* wanted) {
        return wanted != nullptr && std::ranges::find(names, wanted->name) != names.end();
    };
    // In `p[i]` the name of a pointer stands for what it points to.
    // The names in `view->items[i]` say nothing of where it leads.
    const AccessPath* path = code.at(access).access;
    if (const auto at = path != nullptr && path->throughMember ? std::nullopt : mentions(access);
        at && has(at->access, &variable) != has(at->access, landing)) {
        if (has(at->access, landing))
            return Verdict::Refuted;
        if (!variable.is(Type::Kind::Pointer))
            return Verdict::Named;
    }
    const auto at = mentions(anchor);
    if (!at)
        return Verdict::Plausible;
    if (has(at->statement, &variable) != has(at->statement, landing))
        return has(at->statement, landing) ? Verdict::Refuted : Verdict::NamedAtAnchor;
    return has(at->function, &variable) ? Verdict::Plausible : Verdict::Refuted;
}

} // namespace

Verdict Verdicts::of(const Code& code, Pc anchor, Pc access, const Variable& variable, const Variable* landing) {
    const auto [entry, isNew] = known_.try_emplace({anchor, access, &variable, landing});
    if (isNew)
        entry->second = askSource(code, anchor, access, variable, landing);
    return entry->second;
}

bool Verdicts::namesMram(const Code& code, const AddressAnchor& anchor) {
    giveBenefitOfDoubt(code, anchor.pc);
    const auto [entry, isNew] = mramAnchors_.try_emplace(anchor.pc);
    if (!isNew || code.evidence() == nullptr || !code.at(anchor.pc).isUsers)
        return entry->second;
    const std::string_view name = anchor.mram != nullptr ? anchor.mram->name : kMramHeapName;
    const std::optional<Mentions> at = code.evidence()->mentionsAt(anchor.pc);
    return entry->second = at && std::ranges::count(at->statement, name) != 0;
}

Sharing Verdicts::sharingAt(const Code& code, Pc pc) {
    giveBenefitOfDoubt(code, pc);
    if (code.at(pc).lacksSource) // A cast may make it a flag.
        return {.isVolatile = true, .isTested = true};
    const auto [entry, isNew] = sharing_.try_emplace(pc);
    if (isNew && code.evidence() != nullptr && code.at(pc).isUsers)
        entry->second = code.evidence()->sharingAt(pc);
    return entry->second;
}

bool Verdicts::isSpeculated(const Code& code, Pc pc, const Global& global, std::uint32_t offset, int tasklet) {
    const auto [entry, isNew] = speculated_.try_emplace({pc, &global, tasklet});
    if (isNew && code.evidence() != nullptr && code.at(pc).instruction.opcode == Opcode::Load)
        entry->second = code.evidence()->isSpeculated(pc, global, offset, tasklet);
    return entry->second;
}

} // namespace dpucheck::engine
