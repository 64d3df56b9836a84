#pragma once

#include "adapters/source/expression.h"
#include "adapters/source/source_file.h"
#include "engine/program/program.h"

namespace dpucheck::adapters {

/// The identifiers at a position, each list sorted, with those in the bodies of the file's macros and without the
/// operands of `sizeof`. `access` is empty where the position names no expression.
engine::Mentions mentionsIn(const SourceFile& file, SourceFile::Position position, Focus focus);

} // namespace dpucheck::adapters
