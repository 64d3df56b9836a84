#pragma once

#include "rules/findings/finding.h"

#include <functional>
#include <memory>

namespace dpucheck::rules {

struct Expression;
using ExpressionPtr = std::shared_ptr<const Expression>;

/// A position in a config file, counted as in a Mistake.
struct Origin {
    std::string file; ///< Absolute.
    std::uint32_t line = 0;
    std::uint32_t column = 0;
    std::uint32_t endColumn = 0;
};

/// A text with `{expression}` in it.
struct Template {
    struct Part {
        std::string text;
        ExpressionPtr value; ///< Comes after `text`; may be null.
        bool hex = false;
    };
    std::vector<Part> parts;
};

/// One kind of event that a rule judges, and what it then says.
struct Trigger {
    struct Note {
        ExpressionPtr at;
        Template text;
        ExpressionPtr when; ///< Null for "always".
        bool showsCallers = false;
    };
    struct Escalation {
        ExpressionPtr when;
        Severity severity = Severity::Error;
        std::string whenText;
    };

    engine::EventKind event = engine::EventKind::Access;
    ExpressionPtr when; ///< Null for "always".
    std::vector<ExpressionPtr> unless;
    std::string whenText; ///< The two above, as written.
    std::vector<std::string> unlessTexts;
    std::vector<Escalation> escalations; ///< The first that holds replaces the rule's severity.
    Template message;
    Template label;
    Template help;
    ExpressionPtr at; ///< Null for the event's site.
    std::vector<Note> notes;
    ExpressionPtr keep;
    std::vector<std::string> hides;
    std::vector<ExpressionPtr> touching; ///< Empty to hide every later hit.
};

struct RuleDocs {
    std::string summary;
    std::string explanation;
    std::string example;
    std::string repair;
};

/// What dpugrind calls a rule's findings.
enum class Counterpart : std::uint8_t {
    None,
    Invalid,
    InvalidMram,
    RestrictedMram,
    Uninitialized,
    UninitializedMram,
    Unaligned,
    OtherStack,
    StackOverflow,
    StackUnderflow,
};
constexpr std::array<std::string_view, 10> kCounterpartNames = {
    "none",      "invalid",     "invalid-mram",   "restricted-mram", "uninitialized", "uninitialized-mram",
    "unaligned", "other-stack", "stack-overflow", "stack-underflow"};

struct Rule {
    std::string id;
    bool builtin = false;
    bool isOfLaterRelease = false; ///< Its file starts with the comment that builtin.cpp names.
    std::optional<Origin> defined; ///< Of a project's own rule.
    std::optional<Origin> changed; ///< Where the project last changed it, `overrides` aside.
    bool enabled = true;
    Severity severity = Severity::Warning;
    std::uint64_t minCount = 1;
    std::vector<Trigger> triggers; ///< The main one first.
    std::vector<std::string> outranks;
    Fix fix = Fix::None;
    bool completesRun = false;
    bool leads = false;
    bool isAdvice = false;
    Counterpart dpugrind = Counterpart::None;
    RuleDocs ownDocs;          ///< What the project wrote; read `docs()`.
    std::string_view docsYaml; ///< A built-in rule's documentation, left unparsed for a quick start.

    RuleDocs docs() const;
    /// As in "error or info": all that a finding can have, the gravest first. "off" if it is.
    std::string severities() const;
};

/// What an entry of `overrides` does to one rule.
struct RuleChange {
    std::size_t rule = 0; ///< Index in Config::rules.
    std::function<void(Rule&)> apply;
};

} // namespace dpucheck::rules
