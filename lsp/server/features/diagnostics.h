#pragma once

#include "server/workspace/outcome.h"
#include "server/workspace/sources.h"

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

    Spot spot;
    rules::Severity severity = rules::Severity::Error;
    std::string code;
    std::string message;
    std::vector<std::string> notes; ///< Those that have no place.
    std::string help;
    rules::Fix fix = rules::Fix::None;
    std::vector<Related> related;
    std::vector<Frame> stack;
    std::uint64_t count = 0; ///< 0 for a mistake.
    std::set<int> tasklets;
    std::set<std::string> dpus;
    std::filesystem::path project;
    /// Phrases for the hover; any may be empty.
    std::string label;
    std::string object;
    std::string values;
    std::string occurrences;

    bool operator==(const Diagnostic&) const = default;
};

constexpr std::string_view kMistakeCode = "config";

rules::Location locationOf(const rules::Mistake& mistake);
Diagnostic diagnosticOf(const rules::Mistake& mistake, Spot spot);

/// Tells `sources` which files the locations of a new outcome take from the disk as it is now.
void rebase(const Outcome& outcome, Sources& sources);

/// Appends the outcome's findings and mistakes, except those already there: folders may share a project.
/// Ignore comments count as they stand in the text now. Returns how many of its findings are left.
std::size_t appendDiagnostics(const Outcome& outcome, Sources& sources, std::vector<Diagnostic>& diagnostics);

} // namespace dpucheck::server
