#include "server/workspace/text_edits.h"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <span>

namespace dpucheck::server {
namespace {

using Pieces = std::vector<std::string_view>;

/// Bounds the time and memory of one comparison. Beyond it, the part that differs counts as replaced.
constexpr std::size_t kMaxTableCells = std::size_t{4} << 20;

Pieces linesOf(std::string_view text) {
    Pieces lines;
    for (; !text.empty(); text.remove_prefix(lines.back().size()))
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    return lines;
}

Pieces wordPiecesOf(std::string_view text) {
    const auto inWord = [](unsigned char byte) { return std::isalnum(byte) || byte == '_' || byte >= 0x80; };
    Pieces words;
    for (; !text.empty(); text.remove_prefix(words.back().size()))
        words.push_back(
            text.substr(0, std::max<std::size_t>(1, std::ranges::find_if_not(text, inWord) - text.begin())));
    return words;
}

/// The edits around a longest common subsequence, the first first. `offset` is where `before` starts.
std::vector<Edit> compare(std::span<const std::string_view> before, std::span<const std::string_view> after,
                          std::size_t offset) {
    for (; !before.empty() && !after.empty() && before.front() == after.front(); after = after.subspan(1)) {
        offset += before.front().size();
        before = before.subspan(1);
    }
    for (; !before.empty() && !after.empty() && before.back() == after.back(); after = after.first(after.size() - 1))
        before = before.first(before.size() - 1);

    const std::size_t width = after.size() + 1;
    const bool affordable = (before.size() + 1) * width <= kMaxTableCells;
    std::vector<std::uint16_t> common(affordable ? (before.size() + 1) * width : 0);
    const auto commonFrom = [&](std::size_t i, std::size_t j) { return affordable ? common[i * width + j] : 0; };
    for (std::size_t i = before.size(); affordable && i-- > 0;)
        for (std::size_t j = after.size(); j-- > 0;)
            common[i * width + j] = before[i] == after[j] ? commonFrom(i + 1, j + 1) + 1
                                                          : std::max(commonFrom(i + 1, j), commonFrom(i, j + 1));

    std::vector<Edit> edits;
    for (std::size_t i = 0, j = 0; i < before.size() || j < after.size();) {
        if (i < before.size() && j < after.size() && before[i] == after[j]) {
            offset += before[i++].size();
            ++j;
            continue;
        }
        if (edits.empty() || edits.back().end != offset)
            edits.push_back({offset, offset, 0});
        if (j == after.size() || (i < before.size() && commonFrom(i + 1, j) >= commonFrom(i, j + 1)))
            edits.back().end = offset += before[i++].size();
        else
            edits.back().inserted += after[j++].size();
    }
    return edits;
}

} // namespace

std::vector<Edit> editsBetween(std::string_view before, std::string_view after) {
    std::vector<Edit> edits;
    std::size_t added = 0;
    std::size_t removed = 0;
    for (const Edit& lines : compare(linesOf(before), linesOf(after), 0)) {
        const std::vector<Edit> words =
            compare(wordPiecesOf(before.substr(lines.begin, lines.end - lines.begin)),
                    wordPiecesOf(after.substr(lines.begin + added - removed, lines.inserted)), lines.begin);
        edits.insert(edits.end(), words.begin(), words.end());
        added += lines.inserted;
        removed += lines.end - lines.begin;
    }
    std::ranges::reverse(edits);
    return edits;
}

void Anchor::follow(const Edit& edit) {
    const auto shifted = [&](std::size_t offset) { return offset - edit.end + edit.begin + edit.inserted; };
    if (edit.end <= begin) {
        begin = shifted(begin);
        end = shifted(end);
    } else if (edit.begin < end) {
        edited = true;
        begin = std::min(begin, edit.begin);
        end = shifted(std::max(end, edit.end));
    }
}

} // namespace dpucheck::server
