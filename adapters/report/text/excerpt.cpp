#include "adapters/report/text/excerpt.h"

#include "base/text.h"

#include <algorithm>

namespace dpucheck::adapters {
namespace {

constexpr std::size_t kMaxWidth = 140;
constexpr std::size_t kLeadIn = 40; ///< What a clipped line keeps before its underline.
constexpr std::uint32_t kMaxLinesOfMark = 4;
constexpr std::string_view kEllipsis = "...";

/// The part of a mark that is on one line, in terminal cells.
struct Stroke {
    const Mark* mark = nullptr;
    std::size_t begin = 0;
    std::size_t end = 0;
    bool labelled = false;
};

std::size_t cellOf(const std::vector<Glyph>& glyphs, std::size_t offset) {
    std::size_t cell = 0;
    for (const Glyph& glyph : glyphs)
        if (glyph.offset < offset)
            cell += glyph.width;
    return cell;
}

std::uint32_t lastLineOf(const rules::Location& location) {
    return std::clamp(location.endLine, location.line, location.line + kMaxLinesOfMark - 1);
}

Stroke strokeOf(const Mark& mark, const SourceFile& file, std::uint32_t line, const std::vector<Glyph>& glyphs) {
    const rules::Location& at = mark.location;
    const std::size_t start = file.line(line).begin;
    const Extent code = file.codeOfLine(line);
    const std::size_t begin = line == at.line && at.column != 0 ? at.column - 1 : code.begin - start;
    const std::size_t end = line == at.endLine && at.endColumn != 0 ? at.endColumn - 1 : code.end - start;
    const std::size_t cell = cellOf(glyphs, begin);
    return {&mark, cell, std::max(cellOf(glyphs, end), cell + 1), line == lastLineOf(at)};
}

/// The cells from `left` on that fit, with an ellipsis for what does not.
std::string window(const std::vector<Glyph>& glyphs, std::size_t left) {
    std::string text(left > 0 ? kEllipsis : "");
    std::size_t cell = 0;
    for (const Glyph& glyph : glyphs) {
        if (cell >= left + kMaxWidth)
            return base::concat(text, kEllipsis);
        if (cell >= left)
            text += glyph.text;
        else if (cell + glyph.width > left)
            text.append(cell + glyph.width - left, ' ');
        cell += glyph.width;
    }
    text.erase(text.find_last_not_of(' ') + 1);
    return text;
}

std::string quote(const SourceFile& file, std::uint32_t line, const std::vector<const Mark*>& marks,
                  const Gutter& gutter) {
    const std::vector<Glyph> glyphs = glyphsOf(file.text(file.line(line)));
    std::vector<Stroke> strokes;
    strokes.reserve(marks.size());
    for (const Mark* mark : marks)
        strokes.push_back(strokeOf(*mark, file, line, glyphs));
    std::ranges::stable_sort(strokes, {}, &Stroke::begin);

    std::string out;
    std::size_t left = 0;
    for (const Stroke& stroke : strokes) {
        const bool moves = stroke.end > left + kMaxWidth && stroke.begin > left + kLeadIn;
        if (moves)
            left = stroke.begin - kLeadIn;
        if (moves || out.empty()) {
            const std::string text = window(glyphs, left);
            out += base::concat(gutter.bar(line), text.empty() ? "" : " ", text, '\n');
        }
        std::string underline(std::min(stroke.end, left + kMaxWidth) - stroke.begin, stroke.mark->underline);
        if (stroke.labelled && !stroke.mark->label.empty())
            underline += base::concat(' ', printable(stroke.mark->label));
        const std::size_t indent = 1 + stroke.begin - left + (left > 0 ? kEllipsis.size() : 0);
        out += base::concat(gutter.bar(), std::string(indent, ' '),
                            gutter.palette.paint(stroke.mark->colour, underline), '\n');
    }
    return out;
}

} // namespace

std::string Gutter::bar(std::uint32_t line) const {
    const std::string number = line == 0 ? "" : base::concat(line);
    return base::concat(std::string(width - std::min(width, number.size()), ' '),
                        palette.paint(Palette::kBlue, base::concat(number, " |")));
}

std::string Gutter::arrow(std::string_view place) const {
    return base::concat(std::string(width, ' '), palette.paint(Palette::kBlue, "-->"), ' ', printable(place), '\n');
}

std::string Gutter::remark(std::string_view text) const {
    std::string out;
    text = text.substr(0, text.find_last_not_of('\n') + 1);
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        // GitHub's runner obeys a line that starts with `::`, however it is indented.
        const bool marked = out.empty() || line.find("::") != std::string_view::npos;
        out += base::concat(std::string(width + 1, ' '), marked ? palette.paint(Palette::kBlue, "=") : " ", ' ',
                            printable(line), '\n');
        text.remove_prefix(std::min(text.size(), line.size() + 1));
    }
    return out;
}

std::string excerpt(const SourceFile& file, const std::vector<Mark>& marks, const Gutter& gutter) {
    std::map<std::uint32_t, std::vector<const Mark*>> lines;
    for (const Mark& mark : marks)
        for (std::uint32_t line = mark.location.line; line <= lastLineOf(mark.location); ++line)
            lines[line].push_back(&mark);
    std::string out = base::concat(gutter.bar(), '\n');
    for (const auto& [line, onIt] : lines)
        out += quote(file, line, onIt, gutter);
    return out;
}

} // namespace dpucheck::adapters
