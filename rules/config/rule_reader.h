#pragma once

#include "rules/language/compiler.h"

namespace dpucheck::rules {

/// A severity, or nothing for the word `none`, if one is given. A mistake gives Warning.
std::optional<Severity> readSeverity(const YamlNode& node, std::string_view none, Mistakes& mistakes);

/// Reads the entries of `rules` mappings into a list of rules.
class RuleReader {
public:
    RuleReader(std::vector<Rule>& rules, Compiler& compiler, Mistakes& mistakes);

    /// Defines a rule, or changes the one with that id. The nodes must outlive the reader.
    void read(const YamlNode& id, const YamlNode& body);
    /// An entry under `overrides`.
    std::optional<RuleChange> readOverride(const YamlNode& id, const YamlNode& body);
    /// Checks the ids in `outranks` and `hides`, once all rules are known.
    void checkReferences();
    void reportUnknownRule(const YamlNode& id, std::string_view advice = "");

private:
    using Event = std::optional<engine::EventKind>; ///< Empty after a mistake in `event`.
    using Edit = std::function<void(Rule&)>;
    using TriggerEdit = std::function<void(Trigger&)>;

    void define(const YamlNode& id, const YamlNode& body);
    Edit readChange(const Rule& rule, const YamlNode& body);
    Event readEvent(const YamlNode& body);
    Edit readSeverities(const YamlNode& node, Event event);
    std::vector<Edit> readRuleKeys(const YamlNode& body, Event event);
    std::vector<TriggerEdit> readTriggerKeys(const YamlNode& body, Event event);
    Trigger readTrigger(const YamlNode& body, Event event);
    std::vector<Trigger> readAlso(const YamlNode& node);
    std::vector<Trigger::Note> readNotes(const YamlNode& node, Event event);
    std::vector<ExpressionPtr> readExpressions(const YamlNode* node, Event event, ValueType type);
    std::vector<std::string> readRuleIds(const YamlNode& node);

    std::vector<Rule>& rules_;
    Compiler& compiler_;
    Mistakes& mistakes_;
    std::map<std::string, std::size_t> indices_;
    std::vector<const YamlNode*> references_;
};

} // namespace dpucheck::rules
