#include "adapters/report/html/markup.h"

#include "adapters/report/phrases.h"
#include "adapters/report/timeline_report.h"
#include "base/text.h"

#include <cmath>

namespace dpucheck::adapters {
namespace {

/// A whole number, of a picture that is 10,000 wide.
long across(std::uint64_t part, std::uint64_t whole) {
    return std::lround(10000.0 * static_cast<double>(part) / static_cast<double>(std::max<std::uint64_t>(whole, 1)));
}

std::string durationOf(const rules::RunTime& time, std::uint64_t cycles) {
    return rules::durationInWords(rules::secondsOf(cycles, time.megahertz));
}

} // namespace

std::string inHtml(std::string_view text) {
    std::string out;
    for (const char byte : printable(text))
        out += byte == '&'   ? "&amp;"
               : byte == '<' ? "&lt;"
               : byte == '>' ? "&gt;"
               : byte == '"' ? "&quot;"
                             : std::string(1, byte);
    return out;
}

std::string htmlTable(const TextTable& table) {
    if (table.rows().empty())
        return {};
    std::string out = "<div class=scroll><table><tr>";
    for (const TextTable::Column& column : table.columns())
        out += base::concat("<th>", inHtml(column.heading));
    for (const std::vector<TextTable::Cell>& row : table.rows()) {
        out += "\n<tr>";
        for (std::size_t index = 0; index < row.size(); ++index) {
            const bool hasBar = table.columns().at(index).hasBar;
            out += base::concat(
                hasBar ? base::concat("<td class=bar style=\"--share:", std::lround(100 * row[index].share), "%\">")
                       : "<td>",
                inHtml(row[index].text));
        }
    }
    return out + "</table></div>\n";
}

std::string timelinePicture(const rules::RunTime& time) {
    std::uint64_t end = 0;
    for (const rules::RunTime::Track& track : time.timeline)
        end = std::max(end, track.stretches.empty() ? 0 : track.stretches.back().end);
    if (end == 0)
        return {};
    std::string out = "<p class=legend>";
    for (std::size_t state = 0; state < kStateNames.size(); ++state)
        out += base::concat("<i class=s", state, "></i>", kStateNames[state], ' ');
    out += "</p><div class=tracks>";
    for (const rules::RunTime::Track& track : time.timeline) {
        out += base::concat("\n<span>", inHtml(track.name),
                            "</span><svg viewBox=\"0 0 10000 100\" preserveAspectRatio=none role=img aria-label=\"",
                            inHtml(track.name), "\">");
        // A stretch that joins several states shows them stacked.
        for (const auto& [begin, last, spent] : track.stretches) {
            const std::array parts{spent.running, spent.dma, spent.spinning, spent.sleeping};
            const long left = across(begin, end), width = across(last, end) - left;
            std::uint64_t before = 0;
            for (std::size_t state = 0; state < parts.size() && width > 0; before += parts[state++]) {
                const long top = across(before, last - begin) / 100,
                           height = across(before + parts[state], last - begin) / 100 - top;
                if (height > 0)
                    out += base::concat("<path class=s", state, " d=\"M", left, ' ', top, 'h', width, 'v', height, 'H',
                                        left, "z\"/>");
            }
        }
        out += "</svg>";
    }
    return base::concat(out, "<span></span><div class=axis><span>0</span><span>", durationOf(time, end / 2),
                        "</span><span>", durationOf(time, end), "</span></div></div>\n");
}

std::string balancePicture(const rules::RunTime& time) {
    if (time.dpus.size() < 2)
        return {};
    const std::uint64_t most =
        std::ranges::max_element(time.dpus, {}, [](const auto& dpu) { return dpu.second; })->second;
    std::string out = base::concat("<svg class=balance viewBox=\"0 0 ", 10 * time.dpus.size(),
                                   " 10000\" preserveAspectRatio=none role=img aria-label=\"The time of each DPU\">");
    for (std::size_t index = 0; const auto& [name, cycles] : time.dpus)
        out += base::concat("<rect class=s0 x=", 10 * index++, " width=9 y=", 10000 - across(cycles, most),
                            " height=10000><title>", inHtml(name), ": ", durationOf(time, cycles), "</title></rect>");
    return base::concat(out, "</svg><div class=axis><span>", inHtml(time.dpus.begin()->first),
                        "</span><span>the slowest takes ", durationOf(time, most), "</span><span>",
                        inHtml(time.dpus.rbegin()->first), "</span></div>\n");
}

} // namespace dpucheck::adapters
