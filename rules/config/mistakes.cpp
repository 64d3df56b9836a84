#include "base/spelling.h"
#include "base/text.h"
#include "rules/config/config_limits.h"
#include "rules/config/yaml_tree.h"

namespace dpucheck::rules {
namespace {

constexpr std::size_t kFewNames = 16;
constexpr std::size_t kLongestExcerpt = 400; ///< Bytes of its line that are kept after the start of a mistake.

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
    if (const auto nearest = base::nearestName(name, valid))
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
