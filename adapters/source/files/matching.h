#pragma once

#include "adapters/source/syntax/source_file.h"

#include <optional>
#include <vector>

namespace dpucheck::adapters {

using Pieces = std::vector<std::string_view>;
/// For each piece of one text, the place of its partner in another. Both count from 0.
using Matches = std::vector<std::optional<std::size_t>>;

/// By a longest common subsequence.
Matches match(const Pieces& before, const Pieces& after);
/// Indentation does not count.
Matches matchLines(const SourceFile& before, const SourceFile& after);

} // namespace dpucheck::adapters
