#include "base/text.h"
#include "generated.h"
#include "rules/config/keys.h"
#include "rules/language/compiler.h"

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

bool isOfObject(const rules::Field& field) {
    return std::ranges::any_of(kFamilies, [&](const Family& family) { return field.name.starts_with(family.prefix); });
}

std::string codeList(const rules::Names& names) {
    std::string text;
    for (const std::string_view name : names)
        text += base::concat(text.empty() ? "`" : ", `", name, '`');
    return text;
}

std::string rowOf(const rules::Field& field, std::string_view name) {
    std::string values;
    for (const std::string_view value : field.values)
        values += base::concat(values.empty() ? "`\"" : ", `\"", value, "\"`");
    return base::concat("| `", name, "` | ", values.empty() ? rules::nameOf(field.type) : values, " | ", field.doc,
                        " |\n");
}

std::string eventSections() {
    std::string text = base::concat("\n## Every event\n\n", kFieldsHeader);
    for (const rules::Field& field : rules::fieldTable())
        if (field.events == rules::kAnyEvent)
            text += rowOf(field, field.name);
    text += "\n## Events\n";
    for (const rules::EventInfo& event : rules::eventTable()) {
        text += base::concat("\n### `", event.name, "`\n\n", event.doc, "\n\n", kFieldsHeader);
        for (const rules::Field& field : rules::fieldTable())
            if (field.events != rules::kAnyEvent && (field.events & rules::eventSet(event.kind)) != 0 &&
                !isOfObject(field))
                text += rowOf(field, field.name);
        for (const Family& family : kFamilies)
            if ((rules::findField(base::concat(family.prefix, "name"))->events & rules::eventSet(event.kind)) != 0)
                text += base::concat("| `", family.prefix, "*` | | See [Objects](#objects). |\n");
    }
    return text;
}

std::string objectSection() {
    std::string text = "\n## Objects\n\n| Prefix | Events | Meaning |\n|---|---|---|\n";
    for (const Family& family : kFamilies) {
        rules::Names events;
        for (const rules::EventInfo& event : rules::eventTable())
            if ((rules::findField(base::concat(family.prefix, "name"))->events & rules::eventSet(event.kind)) != 0)
                events.push_back(event.name);
        text += base::concat("| `", family.prefix, "` | ", codeList(events), " | ", family.doc, " |\n");
    }
    text += base::concat("\nEach has these fields, as in `object.name`.\n\n", kFieldsHeader);
    for (const rules::Field& field : rules::fieldTable())
        if (field.name.starts_with(kObject))
            text += rowOf(field, std::string_view(field.name).substr(kObject.size()));
    return text;
}

std::string functionSection() {
    std::string text = "\n## Functions\n\n| Function | Gives |\n|---|---|\n";
    for (const rules::FunctionInfo& function : rules::functionTable())
        text += base::concat("| `", function.signature, "` | ", function.doc, " |\n");
    return text;
}

/// The keys of a section, each followed by those of the mappings inside it.
std::string keyRows(rules::Section section, const std::string& prefix) {
    std::string text;
    for (const rules::Key& key : rules::keysOf(section)) {
        text += base::concat("| `", prefix, key.name, "` | ", key.required ? "Required. " : "", key.doc);
        if (key.inner == rules::Section::Also) {
            const std::span<const rules::Key> shared = rules::keysOf(key.inner);
            text +=
                base::concat(" Each takes the keys from `", shared.front().name, "` to `", shared.back().name, "`.");
        }
        text += " |\n";
        if (key.inner != rules::Section::Config && key.inner != rules::Section::Also)
            text +=
                keyRows(key.inner, base::concat(prefix, key.name, key.shape == rules::Shape::Mapping ? "." : "[]."));
    }
    return text;
}

} // namespace

std::string ruleReference() {
    constexpr std::string_view kKeysHeader = "| Key | Meaning |\n|---|---|\n";
    return base::concat("# Rule reference\n\nEvery key, function, event and field. [Configuration](configuration.md) "
                        "explains the language.\nGenerated from the tables in `rules/` by `scripts/generate`.\n",
                        "\n## Keys of a config file\n\n", kKeysHeader, keyRows(rules::Section::Config, ""),
                        "\n## Keys of a rule\n\nA new rule needs `event` and `message`.\n\n", kKeysHeader,
                        keyRows(rules::Section::Rule, ""), functionSection(), eventSections(), objectSection());
}

} // namespace dpucheck
