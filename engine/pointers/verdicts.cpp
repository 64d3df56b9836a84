#include "engine/pointers/verdicts.h"

#include "dpu/runtime/names.h"

namespace dpucheck::engine {
namespace {

Verdict askSource(const Code& code, Pc anchor, Pc access, const Variable& variable, const Variable* landing) {
    const auto mentions = [&](Pc pc) { return code.evidenceAt(pc).mentions.get(); };
    const auto has = [](const std::vector<std::string>& names, const Variable* wanted) {
        return wanted != nullptr && std::ranges::find(names, wanted->name) != names.end();
    };
    // In `p[i]` the name of a pointer stands for what it points to.
    // The names in `view->items[i]` say nothing of where it leads.
    const AccessPath* path = code.at(access).access;
    if (const auto at = path != nullptr && path->throughMember ? nullptr : mentions(access);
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
    return has(*at->function, &variable) ? Verdict::Plausible : Verdict::Refuted;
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
    const std::string_view name = anchor.mram != nullptr ? anchor.mram->name : dpu::name::kMramHeap;
    const Mentions* at = code.evidenceAt(anchor.pc).mentions.get();
    return at != nullptr && std::ranges::count(at->statement, name) != 0;
}

Volatility Verdicts::volatilityAt(const Code& code, Pc pc) {
    giveBenefitOfDoubt(code, pc);
    return code.at(pc).lacksSource ? Volatility::Declared : code.evidenceAt(pc).volatility;
}

} // namespace dpucheck::engine
