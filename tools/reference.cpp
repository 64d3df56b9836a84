#include "engine/text.h"
#include "generated.h"
#include "rules/compiler.h"
#include "rules/keys.h"

#include <algorithm>

namespace dpucheck {
namespace {

constexpr std::string_view kObject = "object.";
constexpr std::string_view kFieldsHeader = "| Field | Type | Meaning |\n|---|---|---|\n";

struct Family {
    std::string_view prefix;
    std::string_view doc;
};

/// The prefixes that share the fields of `object`.
constexpr std::array<Family, 3> kFamilies = {{
    {kObject, "The variable or heap block that the event's pointer was derived from."},
    {"neighbour.", "The object that the bytes outside `object` fall into."},
    {"source.", "The MRAM variable that the undefined value was fetched from."},
}};

bool isOfObject(const Field& field) {
    return std::ranges::any_of(kFamilies, [&](const Family& family) { return field.name.starts_with(family.prefix); });
}

std::string codeList(const Names& names) {
    std::string text;
    for (const std::string_view name : names)
        text += concat(text.empty() ? "`" : ", `", name, '`');
    return text;
}

std::string rowOf(const Field& field, std::string_view name) {
    std::string values;
    for (const std::string_view value : field.values)
        values += concat(values.empty() ? "`\"" : ", `\"", value, "\"`");
    return concat("| `", name, "` | ", values.empty() ? nameOf(field.type) : values, " | ", field.doc, " |\n");
}

std::string eventSections() {
    std::string text = concat("\n## Every event\n\n", kFieldsHeader);
    for (const Field& field : fieldTable())
        if (field.events == kAnyEvent)
            text += rowOf(field, field.name);
    text += "\n## Events\n";
    for (const EventInfo& event : eventTable()) {
        text += concat("\n### `", event.name, "`\n\n", event.doc, "\n\n", kFieldsHeader);
        for (const Field& field : fieldTable())
            if (field.events != kAnyEvent && (field.events & eventSet(event.kind)) != 0 && !isOfObject(field))
                text += rowOf(field, field.name);
        for (const Family& family : kFamilies)
            if ((findField(concat(family.prefix, "name"))->events & eventSet(event.kind)) != 0)
                text += concat("| `", family.prefix, "*` | | See [Objects](#objects). |\n");
    }
    return text;
}

std::string objectSection() {
    std::string text = "\n## Objects\n\n| Prefix | Events | Meaning |\n|---|---|---|\n";
    for (const Family& family : kFamilies) {
        Names events;
        for (const EventInfo& event : eventTable())
            if ((findField(concat(family.prefix, "name"))->events & eventSet(event.kind)) != 0)
                events.push_back(event.name);
        text += concat("| `", family.prefix, "` | ", codeList(events), " | ", family.doc, " |\n");
    }
    text += concat("\nEach has these fields, as in `object.name`.\n\n", kFieldsHeader);
    for (const Field& field : fieldTable())
        if (field.name.starts_with(kObject))
            text += rowOf(field, std::string_view(field.name).substr(kObject.size()));
    return text;
}

std::string functionSection() {
    std::string text = "\n## Functions\n\n| Function | Gives |\n|---|---|\n";
    for (const FunctionInfo& function : functionTable())
        text += concat("| `", function.signature, "` | ", function.doc, " |\n");
    return text;
}

/// The keys of a section, each followed by those of the mappings inside it.
std::string keyRows(Section section, const std::string& prefix) {
    std::string text;
    for (const Key& key : keysOf(section)) {
        text += concat("| `", prefix, key.name, "` | ", key.required ? "Required. " : "", key.doc);
        if (key.inner == Section::Also) {
            const std::span<const Key> shared = keysOf(key.inner);
            text += concat(" Each takes the keys from `", shared.front().name, "` to `", shared.back().name, "`.");
        }
        text += " |\n";
        if (key.inner != Section::Config && key.inner != Section::Also)
            text += keyRows(key.inner, concat(prefix, key.name, key.shape == Shape::Mapping ? "." : "[]."));
    }
    return text;
}

} // namespace

std::string ruleReference() {
    constexpr std::string_view kKeysHeader = "| Key | Meaning |\n|---|---|\n";
    return concat("# Rule reference\n\nEvery key, function, event and field. [Configuration](configuration.md) "
                  "explains the language.\nGenerated from the tables in `rules/` by `scripts/generate`.\n",
                  "\n## Keys of a config file\n\n", kKeysHeader, keyRows(Section::Config, ""),
                  "\n## Keys of a rule\n\nA new rule needs `event` and `message`.\n\n", kKeysHeader,
                  keyRows(Section::Rule, ""), functionSection(), eventSections(), objectSection());
}

} // namespace dpucheck
