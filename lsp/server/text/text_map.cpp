#include "server/text/text_map.h"

#include <algorithm>
#include <cctype>
#include <string>

namespace dpucheck::server {
namespace {

using adapters::Extent;
using adapters::match, adapters::Matches, adapters::Pieces;
using adapters::SourceFile;

/// Less than this share of common text makes another line, not an edited one.
constexpr double kLeastSimilarity = 0.3;
constexpr std::size_t kMostCandidateLines = 2000;
constexpr std::string_view kBlanks = " \t\r\n";

/// Words and single signs, as views of the text.
Pieces wordPiecesOf(std::string_view text) {
    Pieces words;
    for (std::size_t at = 0; (at = text.find_first_not_of(kBlanks, at)) != std::string_view::npos;) {
        const std::string_view rest = text.substr(at);
        const std::size_t size = std::ranges::find_if_not(rest, adapters::isWordByte) - rest.begin();
        words.push_back(rest.substr(0, std::max<std::size_t>(1, size)));
        at += words.back().size();
    }
    return words;
}

double similarity(const Pieces& one, const Pieces& other) {
    const Matches matches = match(one, other);
    std::size_t shared = 0, total = 0;
    for (std::size_t at = 0; at < one.size(); ++at) {
        total += one[at].size();
        shared += matches[at] ? one[at].size() : 0;
    }
    for (const std::string_view piece : other)
        total += piece.size();
    return total == 0 ? 0 : 2.0 * static_cast<double>(shared) / static_cast<double>(total);
}

/// A comment that stays the same says little of a statement, but a line that was commented out is still that line.
double similarity(const SourceFile& before, std::uint32_t line, const SourceFile& after, std::uint32_t other) {
    const Pieces code = wordPiecesOf(before.text(before.codeOfLine(line)));
    return std::max(
        similarity(wordPiecesOf(before.text(before.line(line))), wordPiecesOf(after.text(after.line(other)))),
        similarity(code, wordPiecesOf(after.text(after.codeOfLine(other)))));
}

std::string squeezed(std::string_view code) {
    std::string text(code);
    std::erase_if(text, [](char byte) { return kBlanks.find(byte) != std::string_view::npos; });
    return text;
}

/// The word or the run of signs that the code starts with.
std::string firstRunOf(std::string code) {
    const auto differs = [&](char byte) { return adapters::isWordByte(byte) != adapters::isWordByte(code.front()); };
    code.erase(std::ranges::find_if(code, differs), code.end());
    return code;
}

/// The code on the lines of an extent.
struct Surroundings {
    Surroundings(const SourceFile& file, Extent extent)
        : left(squeezed(file.code({file.line(file.positionOf(extent.begin).line).begin, extent.begin}))),
          itself(squeezed(file.code(extent))),
          right(squeezed(
              file.code({extent.end, std::max(extent.end, file.line(file.positionOf(extent.end).line).end)}))) {
        std::ranges::reverse(left);
    }

    Edited compare(const Surroundings& other) const {
        if (itself != other.itself)
            return Edited::Itself;
        if (firstRunOf(left) != firstRunOf(other.left) || firstRunOf(right) != firstRunOf(other.right))
            return Edited::BesideIt;
        return left != other.left || right != other.right ? Edited::OnItsLine : Edited::No;
    }

    std::string left, itself, right; ///< `left` runs backward.
};

} // namespace

TextMap::TextMap(std::shared_ptr<const SourceFile> before, std::shared_ptr<const SourceFile> after)
    : before_(std::move(before)), after_(std::move(after)), matches_(adapters::matchLines(*before_, *after_)),
      isMatched_(after_->lineCount()) {
    for (const std::optional<std::size_t>& line : matches_)
        if (line)
            isMatched_[*line] = true;
}

std::optional<std::uint32_t> TextMap::lineOf(std::uint32_t line) {
    if (line == 0 || line > matches_.size())
        return std::nullopt;
    if (const std::optional<std::size_t>& equal = matches_[line - 1])
        return *equal + 1;
    const auto [guess, isNew] = guesses_.try_emplace(line);
    if (isNew)
        guess->second = mostSimilar(line);
    return guess->second;
}

std::uint32_t TextMap::gapAt(std::uint32_t line) const {
    for (std::size_t above = std::min<std::size_t>(line - 1, matches_.size()); above-- > 0;)
        if (const std::optional<std::size_t>& equal = matches_[above])
            return *equal + 2;
    return 1;
}

/// Of the new lines in the same gap; or the same line elsewhere, if it was moved.
std::optional<std::uint32_t> TextMap::mostSimilar(std::uint32_t line) const {
    const std::uint32_t gap = gapAt(line);
    std::uint32_t expected = gap;
    for (std::uint32_t above = line - 1; above > 0 && !matches_[above - 1]; --above)
        ++expected;
    const auto distance = [&](std::uint32_t other) { return std::max(other, expected) - std::min(other, expected); };

    const std::string code = squeezed(before_->code(before_->line(line)));
    std::optional<std::uint32_t> best;
    for (std::uint32_t other = 1; other <= after_->lineCount() && !code.empty(); ++other)
        if (!isMatched_[other - 1] && (!best || distance(other) < distance(*best)) &&
            squeezed(after_->code(after_->line(other))) == code)
            best = other;
    if (best)
        return best;

    double bestScore = kLeastSimilarity;
    for (std::uint32_t other = gap; other <= after_->lineCount() && !isMatched_[other - 1]; ++other) {
        const double score = distance(other) > kMostCandidateLines ? 0 : similarity(*before_, line, *after_, other);
        if (score > bestScore || (score == bestScore && best && distance(other) < distance(*best))) {
            best = other;
            bestScore = score;
        }
    }
    const bool isRewritten =
        !best && expected <= after_->lineCount() &&
        std::find(isMatched_.begin() + gap - 1, isMatched_.begin() + expected, true) == isMatched_.begin() + expected;
    return isRewritten ? expected : best;
}

/// If the word at an end of an extent is gone, the extent reaches to the next one that is not.
std::optional<std::size_t> TextMap::follow(std::size_t offset, bool isEnd) {
    const std::uint32_t line = before_->positionOf(offset).line;
    const std::optional<std::uint32_t> now = lineOf(line);
    if (!now)
        return std::nullopt;
    const Pieces old = wordPiecesOf(before_->text(before_->line(line)));
    const Pieces words = wordPiecesOf(after_->text(after_->line(*now)));
    const auto startOf = [](std::string_view word, const SourceFile& file) -> std::size_t {
        return word.data() - file.text()->data();
    };
    const Matches matches = match(old, words);
    std::size_t first = 0, last = words.size(); // The new words between the neighbours that were kept.
    for (std::size_t at = 0; at < old.size() && last == words.size(); ++at) {
        const std::optional<std::size_t>& partner = matches[at];
        if (!partner)
            continue;
        const std::size_t begin = startOf(old[at], *before_), end = begin + old[at].size();
        if (isEnd ? begin < offset && offset <= end : begin <= offset && offset < end)
            return startOf(words[*partner], *after_) + (offset - begin);
        (end <= offset ? first : last) = end <= offset ? *partner + 1 : *partner;
    }
    if (isEnd)
        return last == 0 ? after_->line(*now).begin : startOf(words[last - 1], *after_) + words[last - 1].size();
    return first == words.size() ? after_->line(*now).end : startOf(words[first], *after_);
}

TextMap::Placed TextMap::place(Extent extent) {
    const std::uint32_t line = before_->positionOf(extent.begin).line;
    const std::optional<std::size_t> begin = follow(extent.begin, false);
    if (!begin) {
        const std::size_t gap = after_->line(std::min(gapAt(line), after_->lineCount())).begin;
        return {{gap, gap}, Edited::Itself};
    }
    const Extent lineNow = after_->line(after_->positionOf(*begin).line);
    const std::optional<std::size_t> end = extent.empty() ? begin : follow(extent.end, true);
    const Extent now{*begin, std::max(*begin, end.value_or(lineNow.end))};
    return {now, Surroundings(*before_, extent).compare(Surroundings(*after_, now))};
}

} // namespace dpucheck::server
