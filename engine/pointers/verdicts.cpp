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
    if (const auto at = mentions(access); at && has(at->access, &variable) != has(at->access, landing)) {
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

} // namespace dpucheck::engine
