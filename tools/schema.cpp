#include "engine/text.h"
#include "generated.h"
#include "rules/fields.h"
#include "rules/keys.h"

#include <nlohmann/json.hpp>

namespace dpucheck {
namespace {

using Json = nlohmann::ordered_json;

Json reference(std::string_view name) {
    return {{"$ref", concat("#/definitions/", name)}};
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

Json severities(std::string_view extra = "") {
    Names names = {nameOf(Severity::Hint), nameOf(Severity::Info), nameOf(Severity::Warning), nameOf(Severity::Error)};
    if (!extra.empty())
        names.push_back(extra);
    return {{"enum", names}};
}

Json events() {
    Json schema;
    for (const EventInfo& event : eventTable()) {
        schema["enum"].push_back(event.name);
        schema["markdownEnumDescriptions"].push_back(event.doc);
    }
    return schema;
}

Json mappingOf(Section section);

Json valueOf(const Key& key) {
    switch (key.shape) {
    case Shape::Number: return {{"type", "integer"}, {"minimum", 1}};
    case Shape::Text:
    case Shape::Template:
    case Shape::Expression: return anyOf({reference("text")});
    case Shape::Texts:
    case Shape::Expressions: return anyOf({reference("texts")});
    case Shape::Event: return anyOf({reference("event")});
    case Shape::Severity: return severities();
    case Shape::FailOn: return severities("never");
    case Shape::RuleSeverity: return anyOf({severities("off"), listOf(anyOf({mappingOf(key.inner), severities()}))});
    case Shape::RuleIds: return oneOrMany(reference("rule-id"));
    case Shape::TextMap: return mapOf(reference("text"));
    case Shape::ListMap: return mapOf(reference("texts"));
    case Shape::RuleMap: return anyOf({reference("rules")});
    case Shape::Mapping: return mappingOf(key.inner);
    case Shape::Mappings: return oneOrMany(mappingOf(key.inner));
    }
    return {};
}

Json mappingOf(Section section) {
    Json schema = {{"type", "object"}, {"additionalProperties", false}};
    for (const Key& key : keysOf(section)) {
        Json value = valueOf(key);
        // A heading whose entries are all commented out.
        if (section == Section::Config && key.shape != Shape::Number && key.shape != Shape::FailOn)
            value = anyOf({value, {{"type", "null"}}});
        value["description"] = key.doc;
        schema["properties"][key.name] = value;
        if (key.required)
            schema["required"].push_back(key.name);
    }
    if (section == Section::Also)
        schema["required"] = Names{"event", "message"};
    return schema;
}

Json definitions(const Config& builtIn) {
    const Json rule = mappingOf(Section::Rule);
    Json rules = mapOf(reference("rule"));
    Names ids;
    for (const Rule& known : builtIn.rules) {
        ids.push_back(known.id);
        rules["properties"][known.id] = anyOf({reference("rule")});
        rules["properties"][known.id]["description"] = known.docs().summary;
    }
    return {{"text", {{"type", Names{"string", "number", "boolean"}}}},
            {"texts", oneOrMany(reference("text"))},
            {"event", events()},
            {"rule-id", {{"type", "string"}, {"examples", ids}}},
            {"rule", anyOf({rule, rule["properties"]["severity"]})},
            {"rules", rules}};
}

/// Without `include`, an id that is not built in must define a rule; that catches a misspelt one.
Json newRulesOnly(const Config& builtIn) {
    Json rules;
    for (const Rule& known : builtIn.rules)
        rules["properties"][known.id] = true;
    rules["additionalProperties"] = {{"type", "object"}, {"required", Names{"event", "message"}}};
    return {{"properties", {{"rules", rules}}}};
}

} // namespace

std::string configSchema(const Config& builtIn) {
    Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"},
                   {"$comment", "Generated from the tables in rules/ by scripts/generate."},
                   {"title", "dpucheck configuration"}};
    schema.update(mappingOf(Section::Config));
    schema["type"] = Names{"object", "null"};
    schema["properties"]["version"]["maximum"] = 1;
    schema["if"] = {{"required", Names{"include"}}};
    schema["else"] = newRulesOnly(builtIn);
    schema["definitions"] = definitions(builtIn);
    return schema.dump(2) + '\n';
}

} // namespace dpucheck
