#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace dpucheck::server {

/// What the `character` of a position counts.
enum class Encoding : std::uint8_t { Utf8, Utf16 };

/// As in the protocol: both count from 0.
struct Position {
    std::uint32_t line = 0;
    std::uint32_t character = 0;

    auto operator<=>(const Position&) const = default;
};

struct Range {
    Position start;
    Position end;

    bool touches(const Range& other) const { return start <= other.end && other.start <= end; }
    bool operator==(const Range&) const = default;
};

/// A text, and the conversion between its byte offsets and positions.
class Document {
public:
    explicit Document(std::string text = {});

    const std::string& text() const { return text_; }
    bool hasLine(std::uint32_t line) const { return line < lineStarts_.size(); }
    /// Without its line break.
    std::string_view line(std::uint32_t line) const;
    /// A position beyond the end of its line, or of the text, stands for that end.
    std::size_t offsetOf(Position position, Encoding encoding) const;
    Position positionOf(std::size_t offset, Encoding encoding) const;
    Range rangeOf(std::size_t begin, std::size_t end, Encoding encoding) const {
        return {positionOf(begin, encoding), positionOf(end, encoding)};
    }

private:
    std::string text_;
    std::vector<std::size_t> lineStarts_;
};

} // namespace dpucheck::server
