#pragma once

#include "adapters/source/syntax/expression.h"
#include "adapters/source/syntax/source_file.h"
#include "engine/program/evidence.h"

namespace dpucheck::adapters {

/// Finds the identifiers at a position, each list sorted, with those in the bodies of the file's macros and without the
/// operands of `sizeof`. `access` is empty where the position names no expression. Equal answers are shared.
class MentionReader {
public:
    /// Unless `isOwn`, the position is only near the instruction, so its statement says nothing.
    std::shared_ptr<const engine::Mentions> at(const SourceFile& file, SourceFile::Position position, Focus focus,
                                               bool isOwn = true);

private:
    std::map<std::tuple<const SourceFile*, std::uint32_t, std::uint32_t, Focus, bool>,
             std::shared_ptr<const engine::Mentions>>
        known_;
    std::map<const Node*, std::shared_ptr<const std::vector<std::string>>> functions_;
};

/// The words, and those in the bodies of the file's macros among them, sorted.
std::vector<std::string> withMacros(const SourceFile& file, std::vector<std::string_view> open);
/// The token at the position, else the line's first one that the parser saw.
const Node* tokenNear(const SourceFile& file, SourceFile::Position position);

} // namespace dpucheck::adapters
