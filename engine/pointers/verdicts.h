#pragma once

#include "engine/code/code.h"

#include <map>
#include <tuple>

namespace dpucheck::engine {

/// What the source says of an access that has left the variable that its pointer seems to come from.
enum class Verdict : std::uint8_t { Named, NamedAtAnchor, Plausible, Refuted };

/// Asks the source each question once.
class Verdicts {
public:
    void load() { known_.clear(); }
    /// The address of `variable` was taken at `anchor`, and the access ended up in `landing`, which may be null.
    Verdict of(const Code& code, Pc anchor, Pc access, const Variable& variable, const Variable* landing);

private:
    std::map<std::tuple<Pc, Pc, const Variable*, const Variable*>, Verdict> known_;
};

} // namespace dpucheck::engine
