#include "server/config_assist/vocabulary.h"

#include "base/text.h"
#include "rules/config/rule_page.h"
#include "rules/language/compiler.h"

#include <algorithm>

namespace dpucheck::server {
namespace {

/// A Markdown code block that no text can break out of.
std::string indentedBlock(std::string_view text) {
    std::string block = "    ";
    bool afterBlank = true;
    for (const char letter : text) {
        const bool blank = letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
        if (!blank || !afterBlank)
            block += blank ? ' ' : letter;
        afterBlank = blank;
    }
    return block + '\n';
}

/// The scalars of a key's value, whether it is one or a list.
std::string joinedScalars(const Outline& file, std::size_t key, std::string_view separator) {
    std::string joined;
    for (const std::size_t child : file[key].children)
        joined += base::concat(joined.empty() ? "" : separator,
                               file.textOf(file[child].children.empty() ? child : file[child].children.front()));
    return joined;
}

void appendCodeWord(std::string& list, std::string_view word) {
    list += base::concat(list.empty() ? "`" : ", `", word, '`');
}

} // namespace

ConfigCompletion plainWord(std::string_view label, ConfigItemKind kind, std::string detail, std::string documentation) {
    return {std::string(label), kind, std::move(detail), std::move(documentation), 0, 0, std::string(label)};
}

ConfigCompletion fieldWord(const rules::Field& field) {
    std::string values;
    for (const std::string_view value : field.values)
        appendCodeWord(values, base::concat('"', value, '"'));
    std::string events;
    for (const rules::EventInfo& event : rules::eventTable())
        if (field.events != rules::kAnyEvent && (field.events & rules::eventSet(event.kind)) != 0)
            appendCodeWord(events, event.name);
    return plainWord(field.name, ConfigItemKind::Field, std::string(rules::nameOf(field.type)),
                     base::concat(field.doc, values.empty() ? "" : base::concat("\n\nOne of ", values, '.'),
                                  events.empty() ? "" : base::concat("\n\nEvents: ", events, '.')));
}

ConfigWords keyWords(rules::Section section) {
    ConfigWords words;
    for (const rules::Key& key : rules::keysOf(section))
        words.push_back(
            plainWord(key.name, ConfigItemKind::Key, key.required ? "required key" : "key", std::string(key.doc)));
    return words;
}

ConfigWords eventWords() {
    ConfigWords words;
    for (const rules::EventInfo& event : rules::eventTable()) {
        std::string fields;
        for (const rules::Field& field : rules::fieldTable())
            if (field.events != rules::kAnyEvent && (field.events & rules::eventSet(event.kind)) != 0)
                appendCodeWord(fields, field.name);
        words.push_back(
            plainWord(event.name, ConfigItemKind::Event, "event",
                      base::concat(event.doc, fields.empty() ? "" : base::concat("\n\nFields: ", fields, '.'))));
    }
    return words;
}

ConfigWords severityWords() {
    ConfigWords words;
    for (const rules::Severity severity :
         {rules::Severity::Hint, rules::Severity::Info, rules::Severity::Warning, rules::Severity::Error})
        words.push_back(plainWord(rules::nameOf(severity), ConfigItemKind::Value, "severity"));
    return words;
}

ConfigWords functionWords() {
    ConfigWords words;
    for (const rules::FunctionInfo& function : rules::functionTable())
        words.push_back(plainWord(function.name, ConfigItemKind::Function, std::string(function.signature),
                                  std::string(function.doc)));
    return words;
}

ProjectWords::ProjectWords(const Outline& edited, const rules::Config& config) : config_(config) {
    learn(edited);
    for (const std::filesystem::path& file : config.files)
        if (const std::optional<std::string> text = rules::readConfigFromDisk(file))
            learn(Outline(*text));
}

void ProjectWords::learn(const Outline& file) {
    const auto define = [&](std::size_t key, ConfigItemKind kind, const char* detail, const std::string& value) {
        const std::string name(file.textOf(key));
        definitions_.try_emplace(name, plainWord(name, kind, detail, indentedBlock(value)));
    };
    for (const std::size_t key : file.entriesOf("macros"))
        define(key, ConfigItemKind::Macro, "macro", joinedScalars(file, key, " "));
    for (const std::size_t key : file.entriesOf("lists"))
        define(key, ConfigItemKind::List, "list", base::concat('[', joinedScalars(file, key, ", "), ']'));
    for (const std::size_t key : file.entriesOf("rules"))
        if (const std::optional<engine::EventKind> event = rules::eventNamed(file.valueOf(key, "event")))
            ownRules_.try_emplace(std::string(file.textOf(key)),
                                  OwnRule{*event, std::string(file.valueOf(key, "summary"))});
}

ConfigWords ProjectWords::rules() const {
    ConfigWords words;
    for (const rules::Rule& rule : config_.rules)
        words.push_back(plainWord(rule.id, ConfigItemKind::Rule, rule.builtin ? "built-in rule" : "project rule",
                                  rules::pageOf(rule)));
    for (const auto& [id, rule] : ownRules_)
        if (!config_.findRule(id))
            words.push_back(
                plainWord(id, ConfigItemKind::Rule, "project rule",
                          base::concat("A rule of this project, for `", rules::nameOf(rule.event), "` events.\n",
                                       rule.summary.empty() ? "" : '\n' + indentedBlock(rule.summary))));
    return words;
}

ConfigWords ProjectWords::macrosAndLists() const {
    ConfigWords words;
    for (const auto& [name, word] : definitions_)
        words.push_back(word);
    return words;
}

std::optional<engine::EventKind> ProjectWords::eventOf(std::string_view rule) const {
    if (const auto own = ownRules_.find(rule); own != ownRules_.end())
        return own->second.event;
    const rules::Rule* known = config_.findRule(rule);
    return known && !known->triggers.empty() ? std::optional(known->triggers.front().event) : std::nullopt;
}

} // namespace dpucheck::server
