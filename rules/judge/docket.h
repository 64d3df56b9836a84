#pragma once

#include "rules/config/config.h"
#include "rules/fields/facts.h"
#include "rules/fields/fields.h"

#include <deque>

namespace dpucheck::rules {

/// A trigger that is in force, with the rules that it names as indices in Config::rules.
struct Check {
    std::size_t index = 0; ///< Of its own rule.
    const Rule* rule = nullptr;
    const Trigger* trigger = nullptr;
    std::vector<std::size_t> outranks;
    std::vector<std::size_t> hides;
};

/// The checks that apply to each file of one program, after `overrides`.
class Docket {
public:
    /// With `prune`, leaves out the checks that the program cannot match.
    Docket(const Config& config, const Vocabulary& vocabulary, bool prune);
    /// Nothing is left out. Null if `overrides` make the checks depend on a program's files.
    static std::shared_ptr<const Docket> ofAnyProgram(const Config& config);

    const std::vector<Check>& checksIn(std::string_view file) const;
    /// Those of all files.
    std::vector<const Trigger*> triggers() const;
    /// Those that some check is about.
    EventSet events() const { return events_; }

private:
    using Selection = std::vector<const Override*>;

    /// `prunedFor` may be null.
    Docket(const Config& config, const Names& files, const Vocabulary* prunedFor);

    Selection overridesOf(std::string_view file) const;
    std::vector<Check> listChecks(const Selection& overrides, const Vocabulary* prunedFor);

    const Config& config_;
    EventSet events_ = 0;
    std::deque<Rule> overridden_;
    std::map<Selection, std::vector<Check>> checks_;
};

} // namespace dpucheck::rules
