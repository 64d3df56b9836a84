#pragma once

// The keys of a config file, declared once: for reading it, the manual, the schema and completion.

#include <cstdint>
#include <span>
#include <string_view>

namespace dpucheck::rules {

/// The kinds of mapping whose keys are fixed.
enum class Section : std::uint8_t {
    Config,
    Rule,
    Also,
    Note,
    Keep,
    Hides,
    Escalation,
    Suppression,
    Override,
    Allocator
};

/// What a key's value looks like. A plural also takes a single item without a list around it.
enum class Shape : std::uint8_t {
    Number,
    Flag,   ///< `true` or `false`.
    Choice, ///< One of `Key::choices`.
    Text,
    Texts,
    Template,
    Expression,
    Expressions,
    Event,
    Severity,     ///< A severity.
    FailOn,       ///< A severity or `never`.
    RuleSeverity, ///< A severity, `off`, or a list of Escalation mappings that ends in a severity.
    RuleIds,
    TextMap, ///< From any names to texts.
    ListMap, ///< From any names to lists.
    RuleMap, ///< From rule ids to a RuleSeverity or a Rule mapping.
    Mapping, ///< Of `Key::inner`.
    Mappings,
};

struct Key {
    std::string_view name;
    Shape shape;
    std::string_view doc;
    Section inner = Section::Config;
    bool required = false;
    std::span<const std::string_view> choices;
};

std::span<const Key> keysOf(Section section);

class Mistakes;
struct YamlNode;

/// Reports unknown and missing keys. Returns whether the node is a mapping with every required key.
bool checkKeys(const YamlNode& node, Section section, Mistakes& mistakes);

} // namespace dpucheck::rules
