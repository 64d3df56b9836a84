#include "base/text.h"
#include "generated.h"
#include "rules/config/keys.h"
#include "rules/fields/fields.h"

#include <nlohmann/json.hpp>

namespace dpucheck {
namespace {

using Json = nlohmann::ordered_json;

Json reference(std::string_view name) {
    return {{"$ref", base::concat("#/definitions/", name)}};
}

Json anyOf(const std::vector<Json>& choices) {
    return {{"anyOf", choices}};
}

Json listOf(const Json& item) {
    return {{"type", "array"}, {"items", item}};
}

Json mapOf(const Json& value) {
    return {{"type", "object"}, {"additionalProperties", value}};
}

Json oneOrMany(const Json& item) {
    return anyOf({item, listOf(item)});
}

/// The names as they are, for completion, or in any letter case.
Json inAnyCase(const Json& choice) {
    std::string pattern;
    for (const std::string name : choice["enum"]) {
        pattern += pattern.empty() ? "" : "|";
        for (const char letter : name)
            pattern += std::islower(letter) != 0
                           ? base::concat('[', letter, static_cast<char>(std::toupper(letter)), ']')
                           : std::string(1, letter);
    }
    return anyOf({choice, {{"type", "string"}, {"pattern", base::concat("^(", pattern, ")$")}}});
}

Json severities(std::string_view extra = "") {
    rules::Names names = {rules::nameOf(rules::Severity::Hint), rules::nameOf(rules::Severity::Info),
                          rules::nameOf(rules::Severity::Warning), rules::nameOf(rules::Severity::Error)};
    if (!extra.empty())
        names.push_back(extra);
    return inAnyCase({{"enum", names}});
}

Json events() {
    Json schema;
    for (const rules::EventInfo& event : rules::eventTable()) {
        schema["enum"].push_back(event.name);
        schema["markdownEnumDescriptions"].push_back(event.doc);
    }
    return inAnyCase(schema);
}

Json mappingOf(rules::Section section);

Json valueOf(const rules::Key& key) {
    switch (key.shape) {
    case rules::Shape::Number: return {{"type", "integer"}, {"minimum", 1}};
    case rules::Shape::Text:
    case rules::Shape::Template:
    case rules::Shape::Expression: return anyOf({reference("text")});
    case rules::Shape::Texts:
    case rules::Shape::Expressions: return anyOf({reference("texts")});
    case rules::Shape::Flag: return {{"type", "boolean"}};
    case rules::Shape::Choice: return inAnyCase({{"enum", std::vector(key.choices.begin(), key.choices.end())}});
    case rules::Shape::Event: return anyOf({reference("event")});
    case rules::Shape::Severity: return severities();
    case rules::Shape::FailOn: return severities("never");
    case rules::Shape::RuleSeverity:
        return anyOf({severities("off"), listOf(anyOf({mappingOf(key.inner), severities()}))});
    case rules::Shape::RuleIds: return oneOrMany(reference("rule-id"));
    case rules::Shape::TextMap: return mapOf(reference("text"));
    case rules::Shape::ListMap: return mapOf(reference("texts"));
    case rules::Shape::RuleMap: return anyOf({reference("rules")});
    case rules::Shape::Mapping: return mappingOf(key.inner);
    case rules::Shape::Mappings: return oneOrMany(mappingOf(key.inner));
    }
    return {};
}

Json mappingOf(rules::Section section) {
    Json schema = {{"type", "object"}, {"additionalProperties", false}};
    for (const rules::Key& key : rules::keysOf(section)) {
        Json value = valueOf(key);
        // A heading whose entries are all commented out.
        if (section == rules::Section::Config && key.shape != rules::Shape::Number && key.shape != rules::Shape::FailOn)
            value = anyOf({value, {{"type", "null"}}});
        value["description"] = key.doc;
        schema["properties"][key.name] = value;
        if (key.required)
            schema["required"].push_back(key.name);
    }
    if (section == rules::Section::Also)
        schema["required"] = rules::Names{"event", "message"};
    return schema;
}

Json definitions(const rules::Config& builtIn) {
    const Json rule = mappingOf(rules::Section::Rule);
    Json rules = mapOf(reference("rule"));
    rules::Names ids;
    for (const rules::Rule& known : builtIn.rules) {
        ids.push_back(known.id);
        rules["properties"][known.id] = anyOf({reference("rule")});
        rules["properties"][known.id]["description"] = known.docs().summary;
    }
    return {{"text", {{"type", rules::Names{"string", "number", "boolean"}}}},
            {"texts", oneOrMany(reference("text"))},
            {"event", events()},
            {"rule-id", {{"type", "string"}, {"examples", ids}}},
            {"rule", anyOf({rule, rule["properties"]["severity"]})},
            {"rules", rules}};
}

/// Without `include`, an id that is not built in must define a rule; that catches a misspelt one.
Json newRulesOnly(const rules::Config& builtIn) {
    Json rules;
    for (const rules::Rule& known : builtIn.rules)
        rules["properties"][known.id] = true;
    rules["additionalProperties"] = {{"type", "object"}, {"required", rules::Names{"event", "message"}}};
    return {{"properties", {{"rules", rules}}}};
}

} // namespace

std::string configSchema(const rules::Config& builtIn) {
    Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"},
                   {"$comment", "Generated from the tables in rules/ by scripts/generate."},
                   {"title", "dpucheck configuration"}};
    schema.update(mappingOf(rules::Section::Config));
    schema["type"] = rules::Names{"object", "null"};
    schema["properties"]["version"]["maximum"] = 1;
    schema["if"] = {{"required", rules::Names{"include"}}};
    schema["else"] = newRulesOnly(builtIn);
    schema["definitions"] = definitions(builtIn);
    return schema.dump(2) + '\n';
}

} // namespace dpucheck
