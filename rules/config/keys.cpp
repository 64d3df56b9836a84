#include "rules/config/keys.h"

#include "base/text.h"
#include "rules/config/rule.h"
#include "rules/config/yaml_tree.h"

#include <algorithm>

namespace dpucheck::rules {
namespace {

constexpr Key required(Key key) {
    key.required = true;
    return key;
}

constexpr Key choice(std::string_view name, std::span<const std::string_view> choices, std::string_view doc) {
    return {.name = name, .shape = Shape::Choice, .doc = doc, .choices = choices};
}

constexpr Key kConfig[] = {
    {"version", Shape::Number, "The version of this format: 1."},
    {"traces", Shape::Texts, "The traces to check: files, folders or globs."},
    {"programs", Shape::Texts, "The DPU executables, if they cannot be found."},
    {"path-map", Shape::TextMap, "From the start of a recorded path to the folder where it is now."},
    {"include", Shape::Texts, "Other config files, or globs. They are read first, so this file has the last word."},
    {"fail-on", Shape::FailOn, "The least severity that fails a check, or `never`."},
    {"lists", Shape::ListMap, "Named lists of strings or numbers, for `in`."},
    {"macros", Shape::TextMap, "Named expressions."},
    {"rules", Shape::RuleMap, "Changes to existing rules, and new rules."},
    {"suppress", Shape::Mappings, "Findings to silence.", Section::Suppression},
    {"overrides", Shape::Mappings, "Changes to rules in some files only.", Section::Override},
    {"allocators", Shape::Mappings, "The project's own allocators, whose blocks then have bounds.", Section::Allocator},
};

constexpr Key kAllocator[] = {
    required({"function", Shape::Text, "The function that returns a block, in WRAM or MRAM. It must not be inlined."}),
    required({"size-argument", Shape::Number, "Which of its arguments is the size in bytes, from 1."}),
    {"free", Shape::Text, "The function that takes one block back, as its first or second argument."},
    {"reset", Shape::Text, "The function that takes all of them back."},
};

/// The first kTriggerKeys are those of an entry of `also`, too.
constexpr Key kRule[] = {
    {"event", Shape::Event, "The kind of event to judge."},
    {"when", Shape::Expression, "The condition for a hit. On an existing rule it replaces the condition."},
    {"unless", Shape::Expressions, "Exceptions. On an existing rule they are added to the ones it has."},
    {"message", Shape::Template, "What was found. `{expression}` and `{expression:hex}` show values."},
    {"label", Shape::Template, "A few words to put under the offending expression."},
    {"help", Shape::Template, "What to do about it."},
    {"at", Shape::Expression, "The place to report, if not that of the event."},
    {"notes", Shape::Mappings, "Other places to point at.", Section::Note},
    {"keep", Shape::Mapping, "Which of the hits at one place to describe, if not the first.", Section::Keep},
    {"hides", Shape::Mapping, "Knock-on effects to drop for the rest of the launch.", Section::Hides},
    {"severity", Shape::RuleSeverity, "`off`, `hint`, `info`, `warning` or `error`; or a list that chooses one.",
     Section::Escalation},
    {"min-count", Shape::Number, "Keeps a place quiet until it has this many hits."},
    {"outranks", Shape::RuleIds, "Rules whose hits on the same instruction are dropped."},
    {"also", Shape::Mappings, "Further events that the rule judges.", Section::Also},
    choice("fix", kFixNames,
           "The repair that editors offer: `align-for-dma` declares each variable that a note points at "
           "`__dma_aligned`; or `none`."),
    {"completes-run", Shape::Flag,
     "If `true`, an error of this rule explains why a DPU spins for ever, so the traces of the other DPUs may stop "
     "anywhere."},
    {"advice", Shape::Flag,
     "If `true`, it is judged only under `--advise` and in the editor, where it does not count as a finding."},
    {"leads", Shape::Flag,
     "If `true`, its findings come first, as leads, when the host fails and no error explains why. Its hints are shown "
     "only if the host fails."},
    choice("dpugrind", kCounterpartNames,
           "What `--format dpugrind` calls a finding, such as `invalid` or `unaligned`. With `none` it prints the id "
           "and the message."),
    {"summary", Shape::Text, "What the rule finds, in one line."},
    {"explanation", Shape::Text, "Why it matters."},
    {"example", Shape::Text, "Code that breaks the rule."},
    {"repair", Shape::Text, "That code, mended."},
};
constexpr std::size_t kTriggerKeys = 10;

constexpr Key kNote[] = {
    required({"at", Shape::Expression, "A place. The note is left out if the event has none."}),
    required({"text", Shape::Template, "What to say there."}),
    {"when", Shape::Expression, "The condition for showing the note."},
    {"callers", Shape::Flag, "If `true`, the calls that led there are pointed at too."},
};

constexpr Key kKeep[] = {required({"max", Shape::Expression, "The hit for which this number is greatest."})};

constexpr Key kHides[] = {
    required({"rules", Shape::RuleIds, "The rules whose later hits are dropped."}),
    {"touching", Shape::Expressions, "Only the hits that depend on these spans of bytes."},
};

constexpr Key kEscalation[] = {
    required({"when", Shape::Expression, "The condition for this severity."}),
    required({"then", Shape::Severity, "The severity."}),
};

constexpr Key kSuppression[] = {
    {"rule", Shape::RuleIds, "The rules to silence; globs are allowed."},
    {"files", Shape::Texts, "Only in these files or folders; globs relative to the project."},
    {"function", Shape::Texts, "Only in these functions; globs."},
    {"within", Shape::Texts, "Only while one of these functions is under way; globs."},
    {"object", Shape::Texts, "Only on these variables; globs."},
    required({"reason", Shape::Text, "Why the findings are acceptable."}),
};

constexpr Key kOverride[] = {
    required({"files", Shape::Texts, "Files or folders; globs relative to the project."}),
    required({"rules", Shape::RuleMap, "Changes to existing rules."}),
};

} // namespace

std::span<const Key> keysOf(Section section) {
    switch (section) {
    case Section::Config: return kConfig;
    case Section::Rule: return kRule;
    case Section::Also: return std::span(kRule).first(kTriggerKeys);
    case Section::Note: return kNote;
    case Section::Keep: return kKeep;
    case Section::Hides: return kHides;
    case Section::Escalation: return kEscalation;
    case Section::Suppression: return kSuppression;
    case Section::Override: return kOverride;
    case Section::Allocator: return kAllocator;
    }
    return {};
}

bool checkKeys(const YamlNode& node, Section section, Mistakes& mistakes) {
    const std::span<const Key> keys = keysOf(section);
    if (node.kind != YamlNode::Kind::Map)
        return mistakes.expect(node, YamlNode::Kind::Map,
                               base::concat("a mapping with keys such as `", keys[0].name, '`'));
    std::vector<std::string_view> names;
    bool complete = true;
    for (const Key& key : keys) {
        names.push_back(key.name);
        if (key.required && !node.find(key.name)) {
            mistakes.add(node, base::concat("the key `", key.name, "` is missing. ", key.doc));
            complete = false;
        }
    }
    const auto wordOf = [](const YamlNode::Entry& entry) { return entry.key->word(); };
    for (const YamlNode::Entry& entry : node.entries)
        if (std::ranges::count(names, entry.key->word()) == 0)
            mistakes.add(*entry.key, mistakes.unknown("key", entry.key->text, names));
        else if (&*std::ranges::find(node.entries, entry.key->word(), wordOf) != &entry)
            mistakes.add(*entry.key, base::concat("duplicate key `", entry.key->word(), '`'));
    return complete;
}

} // namespace dpucheck::rules
