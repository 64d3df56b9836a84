#pragma once

#include "rules/expression.h"

namespace dpucheck {

/// False only if no event of which the assumption holds can match.
bool mayMatch(const Trigger& trigger, const Assumption& assumption);

/// Answers an Observer's `wants` questions for one program: which ordinary events could match some trigger.
class Gate {
public:
    Gate(const Vocabulary& vocabulary, const std::vector<const Trigger*>& triggers);

    bool wantsAccessesAt(Pc pc, bool write, std::uint32_t size) const;
    bool wantsAccessesTo(Object::Kind kind, const Global* global) const;
    bool wantsOrdinary(EventKind kind) const;
    bool wantsOrdinaryStack(int tasklet, std::uint32_t capacity) const;

private:
    Assumption loadOrStore() const;

    const Vocabulary& vocabulary_;
    std::array<std::vector<const Trigger*>, kEventKinds> byEvent_;
    std::vector<const Trigger*> byObject_;
    std::vector<const Trigger*> byInstruction_;
};

} // namespace dpucheck
