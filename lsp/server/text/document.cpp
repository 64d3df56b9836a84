#include "server/text/document.h"

#include <algorithm>
#include <bit>

namespace dpucheck::server {
namespace {

/// The bytes of the first character. A byte that is not UTF-8 is one character, as editors show it.
std::size_t characterBytes(std::string_view text) {
    const auto ones = [](char byte) -> std::size_t { return std::countl_one(static_cast<unsigned char>(byte)); };
    const std::size_t size = ones(text.front());
    if (size < 2 || size > 4 || size > text.size())
        return 1;
    return std::ranges::all_of(text.substr(1, size - 1), [&](char byte) { return ones(byte) == 1; }) ? size : 1;
}

std::uint32_t unitsOf(std::size_t bytes, Encoding encoding) {
    if (encoding == Encoding::Utf8)
        return bytes;
    return bytes == 4 ? 2 : 1;
}

} // namespace

Document::Document(std::string text) : text_(std::move(text)), lineStarts_{0} {
    for (std::size_t at = 0; at < text_.size(); ++at)
        if (text_[at] == '\n' || (text_[at] == '\r' && text_[at + 1] != '\n'))
            lineStarts_.push_back(at + 1);
}

std::string_view Document::line(std::uint32_t line) const {
    if (!hasLine(line))
        return {};
    const std::string_view rest = std::string_view(text_).substr(lineStarts_[line]);
    return rest.substr(0, rest.find_first_of("\r\n"));
}

std::size_t Document::offsetOf(Position position, Encoding encoding) const {
    if (!hasLine(position.line))
        return text_.size();
    const std::string_view content = line(position.line);
    std::size_t at = 0;
    for (std::uint32_t units = 0; at < content.size() && units < position.character;) {
        const std::size_t bytes = characterBytes(content.substr(at));
        units += unitsOf(bytes, encoding);
        at += bytes;
    }
    return lineStarts_[position.line] + at;
}

Position Document::positionOf(std::size_t offset, Encoding encoding) const {
    Position position;
    position.line = std::ranges::upper_bound(lineStarts_, offset) - lineStarts_.begin() - 1;
    for (std::string_view before = line(position.line).substr(0, offset - lineStarts_[position.line]);
         !before.empty();) {
        const std::size_t bytes = characterBytes(before);
        position.character += unitsOf(bytes, encoding);
        before.remove_prefix(bytes);
    }
    return position;
}

} // namespace dpucheck::server
