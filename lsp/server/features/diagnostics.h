#pragma once

#include "server/text/sources.h"
#include "server/workspace/outcome.h"

namespace dpucheck::server {

/// A finding or a config's mistake, where it is now.
struct Diagnostic {
    struct Related {
        enum class Kind : std::uint8_t { Note, Declaration, Caller };

        Kind kind = Kind::Note;
        std::string message;
        Spot spot;
        std::string label; ///< "main.c:5", for editors that cannot show related locations.

        bool operator==(const Related&) const = default;
    };
    struct Frame {
        std::string function;
        std::optional<Spot> spot;
        std::uint32_t address = 0;
        std::string label; ///< "main.c:5", or the address.

        bool operator==(const Frame&) const = default;
    };

    enum class Stale : std::uint8_t { No, Edited, EarlierRun, BadConfig };

    Spot spot;
    Stale stale = Stale::No;
    bool isFinding = false; ///< Advice is none, nor is a mistake.
    rules::Severity severity = rules::Severity::Error;
    std::string code;
    std::string message;
    std::vector<std::string> notes; ///< Those that have no place.
    std::string help;
    rules::Fix fix = rules::Fix::None;
    std::vector<Related> related;
    std::vector<Frame> stack;
    std::uint64_t count = 0; ///< 0 unless a rule found it.
    std::set<int> tasklets;
    std::set<std::string> dpus;
    std::filesystem::path project;
    std::shared_ptr<const rules::Config> config;
    bool hidesOthers = false; ///< Its rule has hidden a knock-on effect.
    rules::Occurrence first;
    /// Phrases for the hover; any may be empty.
    std::string label;
    std::string object;
    std::string values;
    std::string occurrences;
};

constexpr std::string_view kMistakeCode = "config";

Diagnostic diagnosticOf(const rules::Mistake& mistake, rules::Severity severity, const std::filesystem::path& file,
                        Sources& sources);

/// The config of a project as it is being typed; null if it is not.
using DraftOf = std::function<const rules::Config*(const std::filesystem::path& project)>;

/// Appends the outcome's findings and mistakes, except those already there: projects may share sources. Ignore comments
/// count as they stand in the text now, and so do the rules that a draft turns off.
void appendDiagnostics(const Outcome& outcome, const DraftOf& draftOf, Sources& sources,
                       std::vector<Diagnostic>& diagnostics);

} // namespace dpucheck::server
