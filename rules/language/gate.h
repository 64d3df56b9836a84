#pragma once

#include "rules/language/expression.h"

namespace dpucheck::rules {

/// False only if no event of which the assumption holds can match.
bool mayMatch(const Trigger& trigger, const Assumption& assumption);

/// Answers an Observer's `wants` questions for one program: which ordinary events could match some trigger.
class Gate {
public:
    Gate(const Vocabulary& vocabulary, const std::vector<const Trigger*>& triggers);

    bool wantsAccessesAt(dpu::Pc pc, bool write, std::uint32_t size) const;
    bool wantsAccessesTo(engine::Object::Kind kind, const engine::Global* global) const;
    bool wantsOrdinary(engine::EventKind kind) const;
    bool wantsOrdinaryStack(int tasklet, std::uint32_t capacity) const;

private:
    Assumption loadOrStore() const;

    const Vocabulary& vocabulary_;
    std::array<std::vector<const Trigger*>, engine::kEventKinds> byEvent_;
    std::vector<const Trigger*> byObject_;
    std::vector<const Trigger*> byInstruction_;
};

} // namespace dpucheck::rules
