#pragma once

// Edits of C text. None adds a line, so that the source still fits the executable and its traces.

#include "adapters/source/syntax/source_file.h"
#include "server/text/replacement.h"

#include <cstdint>
#include <optional>

namespace dpucheck::server {

/// Silences `rule` on a line, counted from 1. Nothing if the line cannot take a comment.
std::optional<Replacement> ignoreOnLine(const adapters::SourceFile& file, std::uint32_t line, std::string_view rule);

/// Aligns the variable whose name starts at `offset`. Nothing if it is aligned, or that is no plain declaration.
std::optional<Replacement> alignForDma(const adapters::SourceFile& file, std::size_t offset);

} // namespace dpucheck::server
