#include "base/text.h"
#include "rules/config/config_limits.h"
#include "rules/config/yaml_tree.h"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace dpucheck::rules {
namespace {

constexpr std::size_t kLongestName = 80;
constexpr std::size_t kFewNames = 16;
constexpr std::size_t kLongestExcerpt = 400; ///< Bytes of its line that are kept after the start of a mistake.

/// Insertions, deletions, changes and swaps of neighbours.
std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1);
    std::vector<std::size_t> previous(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(previous);
        previous.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

std::optional<std::string_view> nearestName(std::string_view name, const std::vector<std::string_view>& valid) {
    if (name.size() > kLongestName)
        return std::nullopt;
    std::string lowered(name);
    for (char& letter : lowered)
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    // A field without its prefix; an event's own fields are listed last.
    for (auto candidate = valid.rbegin(); candidate != valid.rend(); ++candidate)
        if (candidate->ends_with(base::concat('.', name)))
            return *candidate;
    std::optional<std::string_view> nearest;
    const std::size_t allowed = std::max<std::size_t>(name.size() / 3, name.size() > 4 ? 2 : 1);
    std::size_t best = allowed + 1;
    for (const std::string_view candidate : valid) {
        const std::string_view start = candidate.substr(0, kLongestName);
        std::size_t distance = std::min(editDistance(name, start), editDistance(lowered, start));
        if (name.size() > 2 && (candidate.starts_with(name) || candidate.ends_with(name)))
            distance = std::min(distance, allowed);
        if (distance < best) {
            best = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

} // namespace

void Mistakes::add(const YamlFile& file, const Origin& origin, std::string message) {
    if (full())
        return;
    std::string lineText;
    if (origin.line != 0) {
        const std::size_t start = file.lineStarts[origin.line - 1];
        lineText = file.text.substr(start, file.text.find_first_of("\r\n", start) - start);
        if (const std::size_t shown = origin.column + kLongestExcerpt; lineText.size() > shown)
            lineText.replace(shown, std::string::npos, "...");
    }
    found_.insert({origin.file, origin.line, origin.column, origin.endColumn, std::move(message), lineText});
    if (found_.size() == kMaxMistakes)
        found_.insert({origin.file, 0, 0, 0, base::concat("only the first ", kMaxMistakes, " mistakes are shown"), ""});
}

void Mistakes::add(const YamlNode& node, std::string message, std::size_t begin, std::size_t end) {
    if (!full())
        add(*node.file, node.originOf(begin, end), std::move(message));
}

void Mistakes::warn(const YamlNode& node, std::string message) {
    Mistakes one;
    one.add(node, std::move(message));
    warnings_.merge(one.found_);
}

bool Mistakes::full() const {
    return found_.size() >= kMaxMistakes;
}

std::vector<Mistake> Mistakes::sorted() const {
    return {found_.begin(), found_.end()};
}

std::string Mistakes::unknown(std::string_view what, std::string_view name, const std::vector<std::string_view>& valid,
                              std::string_view advice) const {
    std::string message = base::concat("unknown ", what, " `", name, '`');
    if (full())
        return base::concat(message, advice);
    if (const auto nearest = nearestName(name, valid))
        return base::concat(message, "; did you mean `", *nearest, "`?");
    if (valid.size() <= kFewNames)
        for (std::size_t i = 0; i < valid.size(); ++i)
            message += base::concat(i == 0 ? "; use `" : i + 1 == valid.size() ? " or `" : ", `", valid[i], '`');
    return base::concat(message, advice);
}

bool Mistakes::expect(const YamlNode& node, YamlNode::Kind kind, std::string_view wanted) {
    if (node.kind == kind)
        return true;
    std::string found = "nothing";
    if (node.kind == YamlNode::Kind::Text)
        found = base::concat('`', node.text, '`');
    else if (node.kind != YamlNode::Kind::Null)
        found = node.kind == YamlNode::Kind::List ? "a list" : "a mapping";
    if (kind == YamlNode::Kind::Text && node.kind == YamlNode::Kind::Map && node.file->text[node.offset] == '{')
        found += "; put text that starts with `{` in quotes";
    add(node, base::concat("expected ", wanted, ", but found ", found));
    return false;
}

} // namespace dpucheck::rules
