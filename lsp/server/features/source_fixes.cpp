#include "server/features/source_fixes.h"

#include "adapters/source/placing/ignore_comments.h"
#include "adapters/source/syntax/source_file.h"
#include "base/text.h"
#include "dpu/runtime/names.h"

#include <algorithm>

namespace dpucheck::server {
namespace {

Replacement insertionAt(std::size_t offset, std::string text) {
    return {offset, offset, std::move(text)};
}

/// A comment further up covers a whole loop or block, and would silence more than was asked for.
std::optional<Replacement> extendIgnoreComment(const adapters::SourceFile& file, std::uint32_t line,
                                               std::string_view rule) {
    std::optional<Replacement> edit;
    for (const adapters::IgnoreComment& comment : adapters::ignoreCommentsIn(file))
        if (const rules::Location& last = comment.location;
            comment.firstLine <= line && line <= comment.lastLine && line <= last.line + 1)
            edit = insertionAt(file.line(last.line).begin + last.endColumn - 1,
                               base::concat(comment.rule.empty() ? " " : ", ", rule));
    return edit;
}

} // namespace

std::optional<Replacement> ignoreOnLine(const adapters::SourceFile& file, std::uint32_t line, std::string_view rule) {
    const adapters::Extent code = file.codeOfLine(line);
    if (code.empty())
        return std::nullopt;
    if (std::optional<Replacement> edit = extendIgnoreComment(file, line, rule))
        return edit;
    const std::string directive = adapters::ignoreDirective(rule);
    const std::size_t end = file.line(line).end;
    if (file.text(code).ends_with('\\')) { // The next line would join a `//` comment.
        if (!file.code(code).ends_with('\\'))
            return std::nullopt; // Inside a literal.
        return insertionAt(code.end - 1, base::concat("/* ", directive, " */ "));
    }
    const std::string_view rest = file.text({code.end, end});
    const bool commentGoesOn = std::ranges::any_of(file.comments(), [&](adapters::Extent comment) {
        return comment.begin < end && comment.end > file.line(line + 1).begin;
    });
    if ((commentGoesOn && line < file.lineCount()) || adapters::mayHaveIgnoreComments(rest))
        return insertionAt(code.end, base::concat(" /* ", directive, " */"));
    return insertionAt(code.end + (rest.find_last_not_of(" \t") + 1), base::concat(" // ", directive));
}

std::optional<Replacement> alignForDma(const adapters::SourceFile& file, std::size_t offset) {
    constexpr std::string_view kAligned = dpu::name::kDmaAligned;
    const adapters::Node* node = file.tokenAt(offset);
    while (node && node->role == "declarator")
        node = node->parent;
    if (!node || node->type != "declaration" || node->broken)
        return std::nullopt;
    // The parser never sees qualifiers, so those in front lie outside the node.
    const std::size_t begin = file.code().substr(0, node->extent.begin).find_last_of(";{}") + 1;
    const std::vector<std::string_view> before = adapters::wordsOf(file.code({begin, node->extent.begin}));
    const std::vector<std::string_view> within = adapters::wordsOf(file.code(node->extent));
    const auto leading = std::find_if_not(before.rbegin(), before.rend(), adapters::isQualifier);
    if (std::find(before.rbegin(), leading, kAligned) != leading || std::ranges::count(within, kAligned) > 0)
        return std::nullopt;
    return insertionAt(node->extent.begin, base::concat(kAligned, ' '));
}

} // namespace dpucheck::server
