#pragma once

#include "rules/findings/finding.h"

#include <algorithm>

namespace dpucheck::adapters {

class SourceFile;

/// One rule of a `dpucheck: ignore RULE[, RULE]` comment.
struct IgnoreComment {
    std::string rule;         ///< Empty if the comment names none.
    rules::Location location; ///< Of the rule's name, else of the word `ignore`.
    /// The lines that it silences.
    std::uint32_t firstLine = 0;
    std::uint32_t lastLine = 0;
    std::uint32_t file = 0; ///< Index in Program::files.

    /// Whether it silences a finding of that rule on these lines of its file.
    bool silences(std::string_view id, std::uint32_t line, std::uint32_t endLine) const {
        return id == rule && line <= lastLine && std::max(line, endLine) >= firstLine;
    }
};

/// The words of a comment that silences `rule`.
std::string ignoreDirective(std::string_view rule);

/// Quick tests that parse nothing.
bool mayHaveIgnoreComments(std::string_view text);
bool mayHaveIgnoreComments(const SourceFile& file);

/// In order of position, without `file` and `location.file`.
std::vector<IgnoreComment> ignoreCommentsIn(const SourceFile& file);

/// Whether a comment silences a finding on a line of the host's, which may be C, C++ or Python.
bool isIgnoredInHost(const rules::Finding& finding);

} // namespace dpucheck::adapters
