#pragma once

#include "engine/code/code.h"

#include <map>
#include <set>
#include <tuple>

namespace dpucheck::engine {

/// What the source says of an access that has left the variable that its pointer seems to come from.
enum class Verdict : std::uint8_t { Named, NamedAtAnchor, Plausible, Refuted };

/// Weighs the evidence of the source, and notes where that was wanted and is absent.
class Verdicts {
public:
    void load() { *this = {}; }
    /// The address of `variable` was taken at `anchor`, and the access ended up in `landing`, which may be null.
    Verdict of(const Code& code, Pc anchor, Pc access, const Variable& variable, const Variable* landing);
    /// Whether the source has a place in MRAM where the constant was made.
    bool namesMram(const Code& code, const AddressAnchor& anchor);
    /// Without the source it is `Declared`, since a cast may make it so.
    Volatility volatilityAt(const Code& code, Pc pc);
    /// A judgement of the instruction goes in the program's favour, which its source might not if it is absent.
    void giveBenefitOfDoubt(const Code& code, Pc pc) {
        if (code.at(pc).lacksSource)
            undecided_.insert(pc);
    }
    const std::set<Pc>& undecided() const { return undecided_; }
    /// True once for each variable.
    bool isNews(const Variable& variable) { return seen_.insert(&variable).second; }

private:
    std::map<std::tuple<Pc, Pc, const Variable*, const Variable*>, Verdict> known_;
    std::set<const Variable*> seen_;
    std::set<Pc> undecided_;
};

} // namespace dpucheck::engine
