#pragma once

#include "rules/findings/finding.h"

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
};

/// A quick test that parses nothing.
bool mayHaveIgnoreComments(const SourceFile& file);

/// In order of position, without `file` and `location.file`.
std::vector<IgnoreComment> ignoreCommentsIn(const SourceFile& file);

} // namespace dpucheck::adapters
