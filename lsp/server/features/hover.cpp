#include "server/features/hover.h"

#include "adapters/report/text/terminal.h"
#include "base/text.h"

#include <nlohmann/json.hpp>

namespace dpucheck::server {
namespace {

/// Recursion makes stacks of hundreds of frames.
constexpr std::size_t kHoverFrames = 12;

/// What could start markup, a link, an entity or an editor's icon in the middle of a line.
std::string escapedForMarkdown(std::string_view text) {
    constexpr std::string_view kSpecial = "\\`*_[]<>()#!|~&$@:.";
    std::string escaped;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool endsClause = (text[at] == '.' || text[at] == ':') && (at + 1 == text.size() || text[at + 1] == ' ');
        if (kSpecial.find(text[at]) != std::string_view::npos && !endsClause)
            escaped += '\\';
        escaped += text[at];
    }
    return escaped;
}

/// Messages quote names in backticks. Those stay code, in which nothing is markup.
std::string markdownOf(std::string_view text) {
    std::string markdown;
    for (std::size_t open = 0; (open = text.find('`')) != std::string_view::npos;) {
        const std::size_t close = text.find('`', open + 1);
        if (close == std::string_view::npos || close == open + 1 || text.substr(close + 1).starts_with('`'))
            break;
        markdown += base::concat(escapedForMarkdown(text.substr(0, open)), text.substr(open, close + 1 - open));
        text.remove_prefix(close + 1);
    }
    return markdown + escapedForMarkdown(text);
}

class HoverText {
public:
    explicit HoverText(bool isMarkdown) : isMarkdown_(isMarkdown) {}

    /// The editor shows the diagnostic with its notes beside this, so only the rule is named again.
    void explain(const Diagnostic& finding) {
        if (!text_.empty())
            text_ += isMarkdown_ ? "\n---\n\n" : "\n";
        text_ +=
            base::concat(heading(finding.code), prose(finding.label.empty() ? finding.object : finding.label), "\n\n");
        fact("Help", finding.help);
        fact("Stack", stackOf(finding));
        fact("Values", finding.values);
        // The object of a DMA is its MRAM side, even where the buffer in WRAM is at fault.
        const auto buffer =
            std::ranges::find(finding.related, Diagnostic::Related::Kind::Declaration, &Diagnostic::Related::kind);
        if (finding.fix == rules::Fix::AlignForDma && buffer != finding.related.end())
            fact("Object", base::concat("the WRAM buffer declared at ", buffer->label));
        else
            fact("Object", finding.label.empty() ? "" : finding.object);
        fact("Seen", finding.occurrences);
    }

    const std::string& text() const { return text_; }

private:
    static std::string stackOf(const Diagnostic& finding) {
        std::string calls;
        for (std::size_t at = 0; at < std::min(finding.stack.size(), kHoverFrames); ++at) {
            const Diagnostic::Frame& frame = finding.stack[at];
            calls += base::concat(at == 0 ? "`" : ", called from `", frame.function.empty() ? "?" : frame.function,
                                  "` (", frame.label, ')');
        }
        if (finding.stack.size() > kHoverFrames)
            calls += base::concat(", and ", finding.stack.size() - kHoverFrames, " more");
        return calls;
    }

    std::string prose(std::string_view text) const {
        return isMarkdown_ ? markdownOf(adapters::printable(text)) : adapters::printable(text);
    }

    std::string heading(std::string_view name) const {
        return isMarkdown_ ? base::concat("**", escapedForMarkdown(adapters::printable(name)), "**: ")
                           : base::concat(adapters::printable(name), ": ");
    }

    void fact(std::string_view name, std::string_view text) {
        if (!text.empty())
            text_ += base::concat(isMarkdown_ ? "- " : "", heading(name), prose(text), '\n');
    }

    bool isMarkdown_;
    std::string text_;
};

} // namespace

Json hoverOnFindings(const std::vector<Diagnostic>& findings, Position position, const Abilities& abilities) {
    HoverText text(abilities.markdownHover);
    std::optional<Range> shared;
    for (const Diagnostic& finding : findings) {
        const Range& range = finding.spot.range;
        if (position != range.start && (position < range.start || position >= range.end))
            continue;
        text.explain(finding);
        shared = shared ? Range{std::max(shared->start, range.start), std::min(shared->end, range.end)} : range;
    }
    if (!shared)
        return nullptr;
    return {{"contents", markupToJson(text.text(), abilities.markdownHover)}, {"range", rangeToJson(*shared)}};
}

} // namespace dpucheck::server
