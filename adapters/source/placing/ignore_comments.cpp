#include "adapters/source/placing/ignore_comments.h"

#include "adapters/source/syntax/expression.h"
#include "adapters/source/syntax/source_file.h"
#include "base/text.h"

#include <algorithm>

namespace dpucheck::adapters {
namespace {

constexpr std::string_view kMarker = "dpucheck:";
constexpr std::string_view kVerb = "ignore";
constexpr std::string_view kSeparators = " \t,";

/// The word `ignore` and the rule names after it; nothing if the comment is no directive.
std::vector<std::string_view> directiveIn(std::string_view comment) {
    const std::size_t marker = comment.find(kMarker);
    // In quotes or as the end of a longer word, it is only spoken of.
    if (marker == std::string_view::npos || marker == 0 ||
        std::string_view(" \t\n/*!<").find(comment[marker - 1]) == std::string_view::npos)
        return {};
    std::string_view rest = comment.substr(marker + kMarker.size());
    for (const std::string_view end : {"--", ":", "*/", "//", "\r", "\n"})
        rest = rest.substr(0, rest.find(end));
    std::vector<std::string_view> words;
    for (std::size_t at = 0; (at = rest.find_first_not_of(kSeparators, at)) != std::string_view::npos;) {
        words.push_back(rest.substr(at, rest.find_first_of(kSeparators, at) - at));
        at += words.back().size();
    }
    if (!words.empty() && words.front() != kVerb)
        words.clear();
    return words;
}

/// The last line of the statement after `offset`. Of a function that is its header; of anything else, one line.
std::uint32_t endOfNextStatement(const SourceFile& file, std::size_t offset) {
    const Node* next = nullptr;
    walk(file.syntaxAt(offset).root(), [&](const Node& node) {
        if (!next && node.parent && node.extent.begin >= offset && !node.extent.empty())
            next = &node;
        return !next && node.extent.end > offset;
    });
    if (!next)
        return file.positionOf(offset - 1).line;
    if (const Node* header = next->type == "function_definition" ? next->child("declarator") : nullptr)
        return file.positionOf(header->extent.end - 1).line;
    const bool whole = &statementOf(*next) == next && next->type != "case_statement";
    return file.positionOf(whole ? next->extent.end - 1 : next->extent.begin).line;
}

} // namespace

std::string ignoreDirective(std::string_view rule) {
    return base::concat(kMarker, ' ', kVerb, ' ', rule);
}

bool mayHaveIgnoreComments(std::string_view text) {
    return text.find(kMarker) != std::string_view::npos;
}

bool mayHaveIgnoreComments(const SourceFile& file) {
    return std::ranges::any_of(file.comments(),
                               [&](Extent comment) { return mayHaveIgnoreComments(file.text(comment)); });
}

std::vector<IgnoreComment> ignoreCommentsIn(const SourceFile& file) {
    std::vector<IgnoreComment> found;
    for (const Extent extent : file.comments()) {
        const std::string_view text = file.text(extent);
        const std::vector<std::string_view> words = directiveIn(text);
        if (words.empty())
            continue;
        const std::uint32_t first = file.positionOf(extent.begin).line;
        std::uint32_t last = file.positionOf(extent.end - 1).line;
        if (file.codeOfLine(first).empty() && file.codeOfLine(last).empty())
            last = endOfNextStatement(file, extent.end);
        const auto add = [&](std::string_view rule, std::string_view word) {
            const auto [line, column] = file.positionOf(extent.begin + (word.data() - text.data()));
            const auto endColumn = static_cast<std::uint32_t>(column + word.size());
            found.push_back({std::string(rule), {"", line, column, line, endColumn}, first, last});
        };
        if (words.size() == 1)
            add("", words.front());
        for (std::size_t at = 1; at < words.size(); ++at)
            add(words[at], words[at]);
    }
    return found;
}

bool isIgnoredInHost(const rules::Finding& finding) {
    const rules::Location& at = finding.location;
    if (!at.text || !mayHaveIgnoreComments(*at.text))
        return false;
    const SourceFile file(at.text);
    if (!at.file.ends_with(".py"))
        return std::ranges::any_of(ignoreCommentsIn(file), [&](const IgnoreComment& comment) {
            return comment.silences(finding.rule, at.line, at.endLine);
        });
    const auto silences = [&](std::uint32_t number, bool isAlone) {
        const std::string_view line = file.text(file.line(number));
        const std::size_t sign = isAlone ? line.find_first_not_of(" \t") : line.rfind('#', line.find(kMarker));
        return sign != std::string_view::npos && line[sign] == '#' &&
               std::ranges::count(directiveIn(line.substr(sign)), finding.rule) != 0;
    };
    return silences(at.line, false) || (at.line > 1 && silences(at.line - 1, true));
}

} // namespace dpucheck::adapters
