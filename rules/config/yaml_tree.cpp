#include "rules/config/yaml_tree.h"

#include "base/spelling.h"
#include "base/text.h"
#include "rules/config/config_limits.h"

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

namespace dpucheck::rules {
namespace {

using Kind = YamlNode::Kind;
constexpr std::string_view kBlanks = " \t\r\n";
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::string_view kNoBreakSpace = "\xc2\xa0";

std::size_t offsetOf(const YamlFile& file, const YAML::Mark& mark) {
    if (mark.is_null() || static_cast<std::size_t>(mark.line) >= file.lineStarts.size())
        return file.text.size();
    return std::min(file.lineStarts[mark.line] + mark.column, file.text.size());
}

/// Passes over the anchor, and the opening quote or block header.
std::size_t startOfContent(std::string_view source, std::size_t at) {
    if (at < source.size() && source[at] == '&')
        at = source.find_first_not_of(kBlanks, source.find_first_of(kBlanks, at));
    if (at >= source.size())
        return source.size();
    if (source[at] == '|' || source[at] == '>')
        return std::min(source.find('\n', at), source.size());
    return source[at] == '"' || source[at] == '\'' ? at + 1 : at;
}

/// Whether a line reads as `key: value` or `- key: value`.
bool startsEntry(const std::string& line) {
    const std::size_t key = line.find_first_not_of(" -{");
    const std::size_t end = line.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_", key);
    return end != key && end < line.size() && line[end] == ':' &&
           (end + 1 == line.size() || kBlanks.find(line[end + 1]) != std::string_view::npos);
}

class TreeBuilder : public YAML::EventHandler {
public:
    TreeBuilder(std::shared_ptr<const YamlFile> file, Mistakes& mistakes)
        : file_(std::move(file)), mistakes_(mistakes) {}

    YamlNode::Pointer root() const { return root_; }

    void OnDocumentStart(const YAML::Mark&) override {}
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        auto node = make(Kind::Null, mark);
        if (!open_.empty() && open_.back().key)
            node->offset = open_.back().key->offset;
        finish(node, anchor);
    }
    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto found = anchors_.find(anchor);
        if (found == anchors_.end())
            throw YAML::ParserException(mark, "this alias is inside the value that it stands for");
        grow(found->second->expandedBytes, mark);
        finish(found->second, YAML::NullAnchor);
    }
    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override {
        // Otherwise YAML would silently drop the first word of `when: !access.dma and ...`.
        if (tag.size() > 1 && tag.front() == '!')
            throw YAML::ParserException(mark, "YAML takes a leading `!` for a tag; in a condition, write `not`");
        auto node = make(Kind::Text, mark);
        node->text = value;
        node->plain = tag == "?";
        if (!node->plain)
            checkQuotes(*node, mark);
        node->expandedBytes += value.size();
        grow(value.size(), mark);
        finish(node, anchor);
    }
    void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value) override {
        begin(Kind::List, mark, anchor);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value) override {
        begin(Kind::Map, mark, anchor);
    }
    void OnSequenceEnd() override { end(); }
    void OnMapEnd() override { end(); }

private:
    struct Open {
        std::shared_ptr<YamlNode> node;
        YAML::anchor_t anchor = YAML::NullAnchor;
        YamlNode::Pointer key; ///< It waits for its value.
        std::map<std::string_view, const YamlNode*> keys;
        std::vector<YamlNode::Entry> merged;
    };

    /// yaml-cpp lets a quote run to the end of the file, and over lines that are not indented.
    void checkQuotes(const YamlNode& node, const YAML::Mark& mark) {
        const std::string_view source = file_->text;
        const std::size_t begin = startOfContent(source, node.offset);
        const char quote = begin == 0 ? ' ' : source[begin - 1];
        if ((quote != '"' && quote != '\'') || isUtf16_)
            return;
        std::size_t end = begin;
        while (end < source.size() && (source[end] != quote || (quote == '\'' && source.substr(end, 2) == "''")))
            end += source[end] == (quote == '"' ? '\\' : '\'') ? 2 : 1;
        const bool isClosed = end < source.size();
        const YamlNode* key = open_.empty() ? nullptr : open_.back().key.get();
        const std::size_t column = key ? key->originOf().column : 0;
        std::istringstream lines(std::string(source.substr(begin, end - begin)));
        std::string line;
        for (std::getline(lines, line); std::getline(lines, line);) {
            const std::size_t indent = line.find_first_not_of(kBlanks);
            if (indent != std::string::npos && line[indent] != '#' &&
                (!isClosed || (indent < column && startsEntry(line))))
                throw YAML::ParserException(
                    mark,
                    base::concat(
                        "this quote is not closed on its line, and swallows the lines after it; end the text with ",
                        quote));
        }
        if (!isClosed)
            mistakes_.warn(node, base::concat("this quote is never closed; end the text with ", quote));
    }

    void grow(std::size_t bytes, const YAML::Mark& mark) {
        expandedBytes_ += bytes;
        if (expandedBytes_ > kMaxExpandedBytes)
            throw YAML::ParserException(mark,
                                        base::concat("aliases expand to more than ", kMaxExpandedBytes, " bytes"));
    }

    std::shared_ptr<YamlNode> make(Kind kind, const YAML::Mark& mark) {
        grow(1, mark);
        auto node = std::make_shared<YamlNode>();
        node->kind = kind;
        node->file = file_;
        node->offset = offsetOf(*file_, mark);
        return node;
    }

    void begin(Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
        if (open_.size() == kMaxYamlNesting)
            throw YAML::ParserException(mark, base::concat("values are nested more than ", kMaxYamlNesting, " deep"));
        open_.push_back({make(kind, mark), anchor, nullptr, {}, {}});
    }

    void end() {
        Open done = std::move(open_.back());
        open_.pop_back();
        for (const YamlNode::Entry& entry : done.merged)
            if (done.keys.emplace(entry.key->text, entry.key.get()).second)
                done.node->entries.push_back(entry);
        finish(done.node, done.anchor);
    }

    void finish(const YamlNode::Pointer& node, YAML::anchor_t anchor) {
        if (anchor != YAML::NullAnchor)
            anchors_[anchor] = node;
        if (open_.empty())
            return finishDocument(node);
        Open& parent = open_.back();
        parent.node->expandedBytes += node->expandedBytes;
        if (parent.node->kind == Kind::List)
            parent.node->items.push_back(node);
        else if (!parent.key)
            parent.key = node;
        else
            addEntry(parent, std::exchange(parent.key, nullptr), node);
    }

    void finishDocument(const YamlNode::Pointer& node) {
        if (!root_ || root_->kind == Kind::Null)
            root_ = node;
        else if (node->kind != Kind::Null)
            mistakes_.add(*node, "a second YAML document starts here; remove the `---` before it");
    }

    void addEntry(Open& map, const YamlNode::Pointer& key, const YamlNode::Pointer& value) {
        if (!mistakes_.expect(*key, Kind::Text, "a name as the key"))
            return;
        if (key->plain && key->text == "<<") {
            for (const YamlNode* source : value->oneOrMany())
                if (mistakes_.expect(*source, Kind::Map, "a mapping to merge"))
                    map.merged.insert(map.merged.end(), source->entries.begin(), source->entries.end());
        } else if (const auto [first, isNew] = map.keys.emplace(key->text, key.get()); isNew) {
            map.node->entries.push_back({key, value});
        } else {
            mistakes_.add(*key, base::concat("duplicate key `", key->text, "`; it is already on line ",
                                             first->second->originOf().line));
        }
    }

    std::shared_ptr<const YamlFile> file_;
    Mistakes& mistakes_;
    std::vector<Open> open_;
    std::map<YAML::anchor_t, YamlNode::Pointer> anchors_;
    YamlNode::Pointer root_;
    std::size_t expandedBytes_ = 0;
    bool isUtf16_ = file_->text.find('\0') != std::string::npos; ///< Its offsets are then of no use.
};

std::string adviceOn(const std::string& problem, const YamlFile& file, std::size_t at) {
    // Neither of these can be seen, and yaml-cpp may notice them a line late.
    const std::size_t line = file.originOf(at, at).line - 1;
    const std::size_t begin = file.lineStarts[line == 0 ? 0 : line - 1];
    const std::string near = file.text.substr(begin, file.text.find('\n', at) - begin);
    if (near.find(kNoBreakSpace) != std::string::npos)
        return "; replace the no-break space (U+00A0) on this line or the one before with a plain space";
    if (near.find("\n\t") != std::string::npos)
        return "; indent with spaces, not tabs";
    if (problem == YAML::ErrorMsg::UNKNOWN_ANCHOR || problem == YAML::ErrorMsg::ALIAS_NOT_FOUND)
        return "; put text that starts with `*` in quotes";
    if (problem == YAML::ErrorMsg::END_OF_MAP || problem == YAML::ErrorMsg::MAP_VALUE)
        return "; check the indentation, and put quotes around a whole text that contains `: ` or starts with a "
               "quote or bracket";
    return "";
}

} // namespace

YamlFile::YamlFile(std::filesystem::path filePath, std::string content)
    : path(std::move(filePath)), text(std::move(content)), lineStarts{0} {
    if (text.starts_with(kByteOrderMark))
        text.erase(0, kByteOrderMark.size());
    // A lone CR ends a line in YAML, but yaml-cpp reads on, so a comment would swallow the file. UTF-16 has NULs.
    if (text.find('\0') == std::string::npos)
        for (std::size_t at = 0; at < text.size(); ++at)
            if (text[at] == '\r' && text[at + 1] != '\n')
                text[at] = '\n';
    for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1))
        lineStarts.push_back(at + 1);
}

Origin YamlFile::originOf(std::size_t begin, std::size_t end) const {
    const auto after = std::upper_bound(lineStarts.begin(), lineStarts.end(), begin);
    const std::size_t start = *std::prev(after);
    end = std::max(begin + 1, std::min({end, text.find_first_of("\r\n", begin), text.size()}));
    return {path.string(), static_cast<std::uint32_t>(after - lineStarts.begin()),
            static_cast<std::uint32_t>(begin - start + 1), static_cast<std::uint32_t>(end - start + 1)};
}

std::string YamlNode::word() const {
    return base::lowercased(text);
}

const YamlNode* YamlNode::find(std::string_view key) const {
    for (const Entry& entry : entries)
        if (entry.key->text.size() == key.size() && entry.key->word() == key)
            return entry.value.get();
    return nullptr;
}

std::vector<const YamlNode*> YamlNode::oneOrMany() const {
    std::vector<const YamlNode*> nodes;
    if (kind == Kind::Text || kind == Kind::Map)
        nodes.push_back(this);
    for (const Pointer& item : items)
        nodes.push_back(item.get());
    return nodes;
}

Origin YamlNode::originOf(std::size_t begin, std::size_t end) const {
    if (kind != Kind::Text)
        return file->originOf(offset, std::string::npos);
    // Quoting and folding change only blanks and escapes, so the other bytes are found again in order.
    const std::string& source = file->text;
    std::size_t at = startOfContent(source, offset);
    std::optional<std::size_t> first;
    for (std::size_t i = 0; i < std::min(end, text.size()); ++i) {
        if (kBlanks.find(text[i]) != std::string_view::npos)
            continue;
        const std::size_t found = source.find(text[i], at);
        if (found == std::string::npos)
            break;
        if (i >= begin && !first)
            first = found;
        at = found + 1;
    }
    return file->originOf(first.value_or(at), at);
}

YamlNode::Pointer parseYaml(const std::shared_ptr<const YamlFile>& file, Mistakes& mistakes) {
    constexpr int kMostDocuments = 4; // yaml-cpp finds endless empty ones in a stray comma.
    TreeBuilder builder(file, mistakes);
    try {
        std::istringstream input(file->text);
        YAML::Parser parser(input);
        for (int documents = 0; parser.HandleNextDocument(builder); ++documents)
            if (documents == kMostDocuments)
                throw YAML::ParserException(YAML::Mark(), "expected one document of `key: value` lines");
        if (builder.root())
            return builder.root();
    } catch (const YAML::Exception& error) {
        const std::size_t at = offsetOf(*file, error.mark);
        mistakes.add(*file, file->originOf(at, at + 1),
                     base::concat("invalid YAML: ", error.msg, adviceOn(error.msg, *file, at)));
    }
    auto nothing = std::make_shared<YamlNode>();
    nothing->file = file;
    return nothing;
}

} // namespace dpucheck::rules
