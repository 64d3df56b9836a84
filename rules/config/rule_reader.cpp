#include "rules/config/rule_reader.h"

#include "base/text.h"
#include "rules/config/keys.h"
#include "rules/language/lexer.h"

#include <algorithm>

namespace dpucheck::rules {
namespace {

using Kind = YamlNode::Kind;

constexpr std::array<std::pair<std::string_view, Template Trigger::*>, 3> kTexts = {
    {{"message", &Trigger::message}, {"label", &Trigger::label}, {"help", &Trigger::help}}};
constexpr std::array<std::pair<std::string_view, std::string RuleDocs::*>, 4> kDocs = {
    {{"summary", &RuleDocs::summary},
     {"explanation", &RuleDocs::explanation},
     {"example", &RuleDocs::example},
     {"repair", &RuleDocs::repair}}};
/// Findings of all files are reported together, so these cannot differ from file to file.
constexpr std::array<std::string_view, 5> kProjectWideKeys = {"fix", "advice", "completes-run", "leads", "dpugrind"};
constexpr std::array<std::string_view, 2> kFlagNames = {"false", "true"};

/// The value at the index of the key's name. Nothing if the key is absent or mistaken.
template <typename Choice>
std::optional<Choice> readChoice(const YamlNode& body, std::string_view key, std::span<const std::string_view> names,
                                 Mistakes& mistakes) {
    const YamlNode* node = body.find(key);
    if (!node || !mistakes.expect(*node, Kind::Text, base::concat("a word such as `", names[1], '`')))
        return std::nullopt;
    if (const auto found = std::ranges::find(names, node->word()); found != names.end())
        return static_cast<Choice>(found - names.begin());
    mistakes.add(*node,
                 mistakes.unknown(base::concat('`', key, "` value"), node->text, Names(names.begin(), names.end())));
    return std::nullopt;
}

bool fits(EventSet events, const Trigger& trigger) {
    return (events & eventSet(trigger.event)) != 0;
}

/// A project's rule outlives a built-in one that later takes its id. On a rule of the first release, `event` has always
/// been allowed in a mere change.
bool replaces(const YamlNode& body, const Rule& rule) {
    const YamlNode* event = body.find("event");
    if (!rule.builtin || !event || !body.find("message"))
        return false;
    return rule.isOfLaterRelease || event->word() != nameOf(rule.triggers.front().event);
}

/// Ids stand in comments, on command lines and in links.
bool isRuleId(std::string id) {
    std::ranges::replace_if(
        id, [](char letter) { return letter == '-' || letter == '.' || letter == '/'; }, '_');
    return isIdentifier("_" + id) && !id.empty();
}

/// A further trigger has the main one's severities and advice, as far as its event has their fields.
void inherit(Trigger& trigger, const Trigger& main) {
    for (const Trigger::Escalation& escalation : main.escalations)
        if (fits(escalation.when->events, trigger))
            trigger.escalations.push_back(escalation);
    if (trigger.help.parts.empty() && fits(eventsOf(main.help), trigger))
        trigger.help = main.help;
}

} // namespace

RuleDocs Rule::docs() const {
    Mistakes ignored;
    const auto root = parseYaml(std::make_shared<YamlFile>(id, std::string(docsYaml)), ignored);
    const YamlNode& builtIn = root->find(id) ? *root->find(id) : *root;
    RuleDocs all = ownDocs;
    for (const auto& [key, member] : kDocs)
        if (const YamlNode* text = builtIn.find(key); text && (all.*member).empty())
            all.*member = text->text;
    return all;
}

std::string Rule::severities() const {
    std::set<Severity, std::greater<>> all{severity};
    for (const Trigger& trigger : triggers)
        for (const Trigger::Escalation& escalation : trigger.escalations)
            all.insert(escalation.severity);
    std::string text;
    for (const Severity one : all)
        text += base::concat(text.empty() ? "" : " or ", nameOf(one));
    return enabled ? text : "off";
}

std::optional<Severity> readSeverity(const YamlNode& node, std::string_view none, Mistakes& mistakes) {
    if (!mistakes.expect(node, Kind::Text, "a severity, such as `warning`"))
        return Severity::Warning;
    if (!none.empty() && node.word() == none)
        return std::nullopt;
    if (const auto severity = severityNamed(node.word()))
        return severity;
    Names valid = {nameOf(Severity::Hint), nameOf(Severity::Info), nameOf(Severity::Warning), nameOf(Severity::Error)};
    if (!none.empty())
        valid.push_back(none);
    mistakes.add(node, mistakes.unknown("severity", node.text, valid));
    return Severity::Warning;
}

RuleReader::RuleReader(std::vector<Rule>& rules, Compiler& compiler, Mistakes& mistakes)
    : rules_(rules), compiler_(compiler), mistakes_(mistakes) {
    for (std::size_t i = 0; i < rules.size(); ++i)
        indices_.emplace(rules[i].id, i);
}

void RuleReader::read(const YamlNode& id, const YamlNode& body) {
    if (const auto found = indices_.find(id.text); found != indices_.end() && !replaces(body, rules_[found->second])) {
        Rule& rule = rules_[found->second];
        readChange(rule, body)(rule);
        rule.changed = id.originOf();
    } else if (body.find("event") || body.find("message")) {
        define(id, body);
    } else {
        reportUnknownRule(id, "; a new rule needs an `event` and a `message`");
        if (body.kind == Kind::Map)
            checkKeys(body, Section::Rule, mistakes_);
    }
}

std::optional<RuleChange> RuleReader::readOverride(const YamlNode& id, const YamlNode& body) {
    for (const std::string_view key : kProjectWideKeys)
        if (const YamlNode* node = body.find(key))
            mistakes_.add(*node, base::concat('`', key, "` holds for all files; set it under the top-level `rules`"));
    if (const auto found = indices_.find(id.text); found != indices_.end())
        return RuleChange{found->second, readChange(rules_[found->second], body)};
    reportUnknownRule(id, "; new rules belong under the top-level `rules`");
    return std::nullopt;
}

void RuleReader::checkReferences() {
    for (const YamlNode* id : references_)
        if (!indices_.contains(id->text))
            reportUnknownRule(*id);
}

void RuleReader::reportUnknownRule(const YamlNode& id, std::string_view advice) {
    Names ids;
    for (const Rule& rule : rules_)
        ids.push_back(rule.id);
    mistakes_.add(id, mistakes_.unknown("rule", id.text, ids, advice));
}

void RuleReader::define(const YamlNode& id, const YamlNode& body) {
    if (!isRuleId(id.text))
        mistakes_.add(id, base::concat('`', id.text, "` cannot be the id of a rule; use letters, digits and `-`"));
    checkKeys(body, Section::Rule, mistakes_);
    for (const std::string_view key : {"event", "message"})
        if (!body.find(key))
            mistakes_.add(id, base::concat("the new rule `", id.text, "` needs the key `", key, '`'));
    Rule rule;
    rule.id = id.text;
    rule.builtin = id.file->builtin;
    if (!rule.builtin)
        rule.defined = id.originOf();
    const Event event = readEvent(body);
    rule.triggers.emplace_back().event = event.value_or(engine::EventKind::Access);
    for (const Edit& edit : readRuleKeys(body, event))
        edit(rule);
    if (!event)
        rule.triggers.clear();
    if (const auto [entry, isNew] = indices_.emplace(rule.id, rules_.size()); isNew)
        rules_.push_back(std::move(rule));
    else
        rules_[entry->second] = std::move(rule);
}

RuleReader::Edit RuleReader::readChange(const Rule& rule, const YamlNode& body) {
    const Event event = rule.triggers.empty() ? Event() : rule.triggers.front().event;
    std::vector<Edit> edits;
    if (body.kind != Kind::Map) {
        edits.push_back(readSeverities(body, event));
    } else {
        checkKeys(body, Section::Rule, mistakes_);
        const Event asked = readEvent(body);
        if (asked && event && asked != event)
            mistakes_.add(*body.find("event"), base::concat("the rule `", rule.id, "` already exists, for the event `",
                                                            nameOf(*event), "`; give yours another id"));
        edits = readRuleKeys(body, asked ? asked : event);
    }
    return [edits](Rule& changed) {
        if (!changed.triggers.empty())
            for (const Edit& edit : edits)
                edit(changed);
    };
}

RuleReader::Event RuleReader::readEvent(const YamlNode& body) {
    const YamlNode* node = body.find("event");
    if (!node || !mistakes_.expect(*node, Kind::Text, "the name of one event"))
        return std::nullopt;
    if (const Event event = eventNamed(node->word()))
        return event;
    Names names;
    for (const EventInfo& event : eventTable())
        names.push_back(event.name);
    mistakes_.add(*node, mistakes_.unknown("event", node->text, names));
    return std::nullopt;
}

RuleReader::Edit RuleReader::readSeverities(const YamlNode& node, Event event) {
    std::vector<Trigger::Escalation> escalations;
    for (std::size_t i = 0; i + 1 < node.items.size(); ++i)
        if (const YamlNode& item = *node.items[i]; checkKeys(item, Section::Escalation, mistakes_))
            escalations.push_back({compiler_.compile(*item.find("when"), event, ValueType::Bool),
                                   readSeverity(*item.find("then"), "", mistakes_).value_or(Severity::Warning),
                                   item.find("when")->text});
    const std::optional<Severity> severity =
        node.items.empty() ? readSeverity(node, "off", mistakes_) : readSeverity(*node.items.back(), "", mistakes_);
    return [escalations, severity](Rule& rule) {
        rule.enabled = severity.has_value();
        rule.severity = severity.value_or(rule.severity);
        for (Trigger& trigger : rule.triggers) {
            trigger.escalations.clear();
            for (const Trigger::Escalation& escalation : escalations)
                if (fits(escalation.when->events, trigger))
                    trigger.escalations.push_back(escalation);
        }
    };
}

/// `also` comes last, so that on a new rule the other keys reach the main trigger alone.
std::vector<RuleReader::Edit> RuleReader::readRuleKeys(const YamlNode& body, Event event) {
    std::vector<Edit> edits;
    if (body.find("when"))
        edits.emplace_back([](Rule& rule) { rule.triggers.resize(1); });
    edits.emplace_back([triggerEdits = readTriggerKeys(body, event)](Rule& rule) {
        for (const TriggerEdit& edit : triggerEdits)
            edit(rule.triggers.front());
    });
    if (const YamlNode* unless = body.find("unless"))
        for (const YamlNode* item : unless->oneOrMany())
            edits.emplace_back(
                [text = item->text, value = compiler_.compile(*item, event, ValueType::Bool)](Rule& rule) {
                    for (Trigger& trigger : rule.triggers) {
                        if (fits(value->events, trigger)) {
                            trigger.unless.push_back(value);
                            trigger.unlessTexts.push_back(text);
                        }
                    }
                });
    for (const auto& [key, member] : kTexts)
        if (const YamlNode* node = body.find(key))
            edits.emplace_back([member = member, text = compiler_.compileTemplate(*node, event)](Rule& rule) {
                for (Trigger& trigger : rule.triggers)
                    if (fits(eventsOf(text), trigger))
                        trigger.*member = text;
            });
    for (const auto& [key, member] : kDocs)
        if (const YamlNode* node = body.find(key); node && mistakes_.expect(*node, Kind::Text, "a text"))
            edits.emplace_back([member = member, text = node->text](Rule& rule) { rule.ownDocs.*member = text; });
    if (const YamlNode* severity = body.find("severity"))
        edits.push_back(readSeverities(*severity, event));
    if (const YamlNode* node = body.find("min-count")) {
        const std::int64_t count = parseInteger(node->text).value_or(0);
        if (count < 1)
            mistakes_.add(*node, "`min-count` must be a whole number, 1 or more");
        edits.emplace_back([count](Rule& rule) { rule.minCount = std::max<std::int64_t>(count, 1); });
    }
    if (const YamlNode* outranks = body.find("outranks"))
        edits.emplace_back([ids = readRuleIds(*outranks)](Rule& rule) { rule.outranks = ids; });
    if (const auto fix = readChoice<Fix>(body, "fix", kFixNames, mistakes_))
        edits.emplace_back([value = *fix](Rule& rule) { rule.fix = value; });
    if (const auto completes = readChoice<bool>(body, "completes-run", kFlagNames, mistakes_))
        edits.emplace_back([value = *completes](Rule& rule) { rule.completesRun = value; });
    if (const auto leads = readChoice<bool>(body, "leads", kFlagNames, mistakes_))
        edits.emplace_back([value = *leads](Rule& rule) { rule.leads = value; });
    if (const auto advice = readChoice<bool>(body, "advice", kFlagNames, mistakes_))
        edits.emplace_back([value = *advice](Rule& rule) { rule.isAdvice = value; });
    if (const auto counterpart = readChoice<Counterpart>(body, "dpugrind", kCounterpartNames, mistakes_))
        edits.emplace_back([value = *counterpart](Rule& rule) { rule.dpugrind = value; });
    if (const YamlNode* also = body.find("also"))
        edits.emplace_back([further = readAlso(*also)](Rule& rule) {
            rule.triggers.resize(1);
            for (Trigger trigger : further) {
                inherit(trigger, rule.triggers.front());
                rule.triggers.push_back(std::move(trigger));
            }
        });
    return edits;
}

/// The keys that belong to one trigger alone.
std::vector<RuleReader::TriggerEdit> RuleReader::readTriggerKeys(const YamlNode& body, Event event) {
    std::vector<TriggerEdit> edits;
    const auto set = [&](auto member, auto value) {
        edits.emplace_back([member, value = std::move(value)](Trigger& trigger) { trigger.*member = value; });
    };
    if (const YamlNode* when = body.find("when")) {
        set(&Trigger::when, compiler_.compile(*when, event, ValueType::Bool));
        set(&Trigger::whenText, when->text);
    }
    if (const YamlNode* at = body.find("at"))
        set(&Trigger::at, compiler_.compile(*at, event, ValueType::Place));
    if (const YamlNode* notes = body.find("notes"))
        set(&Trigger::notes, readNotes(*notes, event));
    if (const YamlNode* keep = body.find("keep"); keep && checkKeys(*keep, Section::Keep, mistakes_))
        set(&Trigger::keep, compiler_.compile(*keep->find("max"), event, ValueType::Int));
    if (const YamlNode* hides = body.find("hides"); hides && checkKeys(*hides, Section::Hides, mistakes_)) {
        set(&Trigger::hides, readRuleIds(*hides->find("rules")));
        set(&Trigger::touching, readExpressions(hides->find("touching"), event, ValueType::Span));
    }
    return edits;
}

Trigger RuleReader::readTrigger(const YamlNode& body, Event event) {
    Trigger trigger;
    trigger.event = event.value_or(engine::EventKind::Access);
    for (const TriggerEdit& edit : readTriggerKeys(body, event))
        edit(trigger);
    trigger.unless = readExpressions(body.find("unless"), event, ValueType::Bool);
    if (const YamlNode* unless = body.find("unless"))
        for (const YamlNode* item : unless->oneOrMany())
            trigger.unlessTexts.push_back(item->text);
    for (const auto& [key, member] : kTexts)
        if (const YamlNode* node = body.find(key))
            trigger.*member = compiler_.compileTemplate(*node, event);
    return trigger;
}

std::vector<Trigger> RuleReader::readAlso(const YamlNode& node) {
    std::vector<Trigger> triggers;
    for (const YamlNode* item : node.oneOrMany()) {
        if (!checkKeys(*item, Section::Also, mistakes_))
            continue;
        for (const std::string_view key : {"event", "message"})
            if (!item->find(key))
                mistakes_.add(*item, base::concat("an entry of `also` needs the key `", key, '`'));
        const Event event = readEvent(*item);
        if (Trigger trigger = readTrigger(*item, event); event)
            triggers.push_back(std::move(trigger));
    }
    return triggers;
}

std::vector<Trigger::Note> RuleReader::readNotes(const YamlNode& node, Event event) {
    std::vector<Trigger::Note> notes;
    for (const YamlNode* item : node.oneOrMany())
        if (checkKeys(*item, Section::Note, mistakes_))
            notes.push_back(
                {compiler_.compile(*item->find("at"), event, ValueType::Place),
                 compiler_.compileTemplate(*item->find("text"), event),
                 item->find("when") ? compiler_.compile(*item->find("when"), event, ValueType::Bool) : nullptr,
                 readChoice<bool>(*item, "callers", kFlagNames, mistakes_).value_or(false)});
    return notes;
}

std::vector<ExpressionPtr> RuleReader::readExpressions(const YamlNode* node, Event event, ValueType type) {
    std::vector<ExpressionPtr> values;
    if (node)
        for (const YamlNode* item : node->oneOrMany())
            values.push_back(compiler_.compile(*item, event, type));
    return values;
}

std::vector<std::string> RuleReader::readRuleIds(const YamlNode& node) {
    std::vector<std::string> ids;
    for (const YamlNode* item : node.oneOrMany())
        if (mistakes_.expect(*item, Kind::Text, "the id of a rule")) {
            ids.push_back(item->text);
            references_.push_back(item);
        }
    return ids;
}

} // namespace dpucheck::rules
