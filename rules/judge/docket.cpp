#include "rules/judge/docket.h"

#include "base/glob.h"
#include "rules/language/gate.h"

#include <algorithm>

namespace dpucheck::rules {
namespace {

std::vector<std::size_t> indicesOf(const std::vector<std::string>& ids, const Config& config) {
    std::vector<std::size_t> indices;
    for (const std::string& id : ids)
        if (const Rule* rule = config.findRule(id))
            indices.push_back(rule - config.rules.data());
    return indices;
}

} // namespace

Docket::Docket(const Config& config, const Vocabulary& vocabulary, bool prune)
    : Docket(config, config.overrides.empty() ? Names{""} : vocabulary.files(), prune ? &vocabulary : nullptr) {}

std::shared_ptr<const Docket> Docket::ofAnyProgram(const Config& config) {
    return std::shared_ptr<const Docket>(config.overrides.empty() ? new Docket(config, {""}, nullptr) : nullptr);
}

Docket::Docket(const Config& config, const Names& files, const Vocabulary* prunedFor) : config_(config) {
    for (const std::string_view file : files)
        if (const Selection overrides = overridesOf(file); !checks_.contains(overrides))
            checks_.emplace(overrides, listChecks(overrides, prunedFor));
    for (const Trigger* trigger : triggers())
        events_ |= eventSet(trigger->event);
}

const std::vector<Check>& Docket::checksIn(std::string_view file) const {
    return checks_.at(overridesOf(file));
}

std::vector<const Trigger*> Docket::triggers() const {
    std::set<const Trigger*> all;
    for (const auto& [overrides, checks] : checks_)
        for (const Check& check : checks)
            all.insert(check.trigger);
    return {all.begin(), all.end()};
}

Docket::Selection Docket::overridesOf(std::string_view file) const {
    Selection selection;
    for (const Override& entry : config_.overrides)
        if (std::ranges::any_of(entry.files,
                                [&](const auto& glob) { return base::matchesPath(glob, std::string(file)); }))
            selection.push_back(&entry);
    return selection;
}

std::vector<Check> Docket::listChecks(const Selection& overrides, const Vocabulary* prunedFor) {
    std::vector<Rule*> copies(config_.rules.size());
    for (const Override* entry : overrides)
        for (const RuleChange& change : entry->changes) {
            if (!copies[change.rule])
                copies[change.rule] = &overridden_.emplace_back(config_.rules[change.rule]);
            change.apply(*copies[change.rule]);
        }
    std::vector<Check> checks;
    for (std::size_t index = 0; index < copies.size(); ++index) {
        const Rule& rule = copies[index] ? *copies[index] : config_.rules[index];
        for (const Trigger& trigger : rule.triggers)
            if (rule.enabled && (prunedFor == nullptr || mayMatch(trigger, {*prunedFor, trigger.event, false})))
                checks.push_back(
                    {index, &rule, &trigger, indicesOf(rule.outranks, config_), indicesOf(trigger.hides, config_)});
    }
    return checks;
}

} // namespace dpucheck::rules
