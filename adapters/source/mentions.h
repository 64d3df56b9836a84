#pragma once

#include "adapters/source/expression.h"
#include "adapters/source/source_file.h"
#include "engine/program/evidence.h"

namespace dpucheck::adapters {

/// The identifiers at a position, each list sorted, with those in the bodies of the file's macros and without the
/// operands of `sizeof`. `access` is empty where the position names no expression.
engine::Mentions mentionsIn(const SourceFile& file, SourceFile::Position position, Focus focus);
/// The words, and those in the bodies of the file's macros among them, sorted.
std::vector<std::string> withMacros(const SourceFile& file, std::vector<std::string_view> open);
/// The token at the position, else the line's first one that the parser saw.
const Node* tokenNear(const SourceFile& file, SourceFile::Position position);

} // namespace dpucheck::adapters
