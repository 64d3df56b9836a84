#include "adapters/report/text/table.h"

#include "base/text.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace dpucheck::adapters {
namespace {

constexpr std::size_t kTableBarWidth = 10;
constexpr std::array<std::string_view, 9> kBarEighths = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};

std::size_t cellWidth(std::string_view text) {
    std::size_t width = 0;
    for (const Glyph& glyph : glyphsOf(text))
        width += glyph.width;
    return width;
}

std::string paddedCell(const std::string& text, std::size_t width, bool flushLeft) {
    const std::string gap(width - cellWidth(text), ' ');
    return flushLeft ? text + gap : base::concat("  ", gap, text);
}

std::string tableBar(double share, const Palette& palette) {
    auto eighths = static_cast<std::size_t>(std::ceil(std::clamp(share, 0.0, 1.0) * 8 * kTableBarWidth));
    std::string bar;
    for (std::size_t place = 0; place < kTableBarWidth; ++place) {
        const std::size_t filled = std::min<std::size_t>(eighths, 8);
        bar += kBarEighths.at(filled);
        eighths -= filled;
    }
    return base::concat(' ', palette.paint(share > 1 ? Palette::kRed : Palette::kCyan, bar));
}

std::string asTableLine(std::string line) {
    line.erase(line.find_last_not_of(' ') + 1);
    return line + '\n';
}

} // namespace

void TextTable::add(std::vector<Cell> row) {
    for (Cell& cell : row)
        cell.text = printable(cell.text);
    // GitHub's runner obeys a line that starts with `::`, however it is indented.
    if (std::string& name = row.front().text; name.find("::") != std::string::npos)
        name = base::concat('`', name, '`');
    rows_.push_back(std::move(row));
}

std::string TextTable::text(Style style) const {
    if (rows_.empty())
        return {};
    const Palette palette(style.colour);
    std::string heading;
    std::vector<std::string> lines(rows_.size());
    for (std::size_t at = 0; at < columns_.size(); ++at) {
        const bool hasBar = style.bars && columns_[at].hasBar;
        std::size_t width = cellWidth(columns_[at].heading);
        for (const std::vector<Cell>& row : rows_)
            width = std::max(width, cellWidth(row.at(at).text));
        heading += paddedCell(columns_[at].heading, width, at == 0);
        heading.append(hasBar ? kTableBarWidth + 1 : 0, ' ');
        for (std::size_t index = 0; index < rows_.size(); ++index) {
            const Cell& cell = rows_[index][at];
            lines[index] += paddedCell(cell.text, width, at == 0) + (hasBar ? tableBar(cell.share, palette) : "");
        }
    }
    heading.erase(heading.find_last_not_of(' ') + 1);
    std::string out = palette.paint(Palette::kBold, heading) + '\n';
    for (const std::string& line : lines)
        out += asTableLine(line);
    return out + '\n';
}

} // namespace dpucheck::adapters
