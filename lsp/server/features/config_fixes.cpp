// A YAML writer would drop comments and layout, so this edits the text at the places that the parser gives.

#include "server/features/config_fixes.h"

#include "base/text.h"
#include "rules/config/yaml_tree.h"

#include <algorithm>
#include <span>

namespace dpucheck::server {
namespace {

class ConfigEditor {
public:
    using Keys = std::span<const std::string>;

    explicit ConfigEditor(const std::string& text)
        : text_(text), newline_(text.find("\r\n") == std::string::npos ? "\n" : "\r\n") {}

    std::optional<Replacement> inRoot(const rules::YamlNode& root, Keys keys) const {
        if (root.kind == rules::YamlNode::Kind::Map)
            return inMap(root, keys, nullptr);
        if (root.kind != rules::YamlNode::Kind::Null)
            return std::nullopt;
        return linesAt(text_.size(), base::concat("version: 1", newline_, blockOf(keys, 0)));
    }

    /// Puts a flow map first in the list under a key of the root.
    std::optional<Replacement> addItem(const rules::YamlNode& root, const std::string& key,
                                       const std::string& item) const {
        const std::string lines = base::concat(key, ':', newline_, "  - ", item, newline_);
        if (root.kind == rules::YamlNode::Kind::Null)
            return linesAt(text_.size(), base::concat("version: 1", newline_, lines));
        const auto entry = std::ranges::find_if(root.entries, [&](const auto& one) { return one.key->text == key; });
        if (entry == root.entries.end() && isFlow(root))
            return Replacement{root.offset + 1, root.offset + 1, base::concat(key, ": [", item, "], ")};
        if (entry == root.entries.end())
            return linesAt(endOfDocument(), lines);
        const rules::YamlNode& list = *entry->value;
        const std::size_t colon = afterColon(*entry->key);
        if (list.kind == rules::YamlNode::Kind::Null)
            return Replacement{colon, orEnd(text_.find_first_not_of(" ~nul", colon)), base::concat(" [", item, "] ")};
        if (list.kind != rules::YamlNode::Kind::List || list.offset < colon)
            return std::nullopt;
        if (text_[list.offset] == '[')
            return Replacement{list.offset + 1, list.offset + 1, item + (list.items.empty() ? "" : ", ")};
        return linesAt(nextLine(colon), base::concat(std::string(columnOf(list.offset), ' '), "- ", item, newline_));
    }

private:
    /// Sets what `keys` lead to below `map`, which is the value of `owner`.
    std::optional<Replacement> inMap(const rules::YamlNode& map, Keys keys, const rules::YamlNode* owner) const {
        const std::size_t start = owner ? afterColon(*owner) : 0;
        if (map.offset < start)
            return std::nullopt; // An alias, which others share.
        // Entries that a merge key brought are written further up, and a new key overrides them.
        const auto isOwn = [&](const rules::YamlNode::Entry& entry) { return entry.key->offset >= start; };
        for (const rules::YamlNode::Entry& entry : map.entries)
            if (isOwn(entry) && entry.key->text == keys.front())
                return inEntry(entry, keys.subspan(1), isFlow(map));
        if (isFlow(map))
            return Replacement{map.offset + 1, map.offset + 1,
                               base::concat(flowOf(keys), map.entries.empty() ? "" : ", ")};
        const auto own = std::ranges::find_if(map.entries, isOwn);
        const std::size_t indent = columnOf(own == map.entries.end() ? map.offset : own->key->offset);
        return linesAt(owner ? nextLine(start) : endOfDocument(), blockOf(keys, indent));
    }

    std::optional<Replacement> inEntry(const rules::YamlNode::Entry& entry, Keys below, bool inFlow) const {
        const rules::YamlNode& value = *entry.value;
        if (value.kind == rules::YamlNode::Kind::Map) {
            const std::vector<std::string> severity = {"severity"};
            return inMap(value, below.empty() ? Keys(severity) : below, entry.key.get());
        }
        const std::size_t colon = afterColon(*entry.key);
        const bool isWrittenHere = value.kind != rules::YamlNode::Kind::Null && value.offset >= colon;
        const std::size_t begin = isWrittenHere ? value.offset : orEnd(text_.find_first_not_of(" \t", colon));
        const std::size_t end = value.kind == rules::YamlNode::Kind::List
                                    ? endOfList(begin)
                                    : orEnd(text_.find_first_of(" \t\r\n,}#", begin));
        if (begin == end && !below.empty() && !inFlow)
            return linesAt(nextLine(colon), blockOf(below, columnOf(entry.key->offset) + 2));
        const std::string off = below.empty() ? "off" : base::concat('{', flowOf(below), '}');
        return begin == end ? Replacement{colon, colon, base::concat(' ', off)} : Replacement{begin, end, off};
    }

    /// Of a list of severities: its bracket, or its last line that is indented as an item or more.
    std::size_t endOfList(std::size_t begin) const {
        if (text_[begin] == '[')
            return orEnd(text_.find(']', begin)) + 1;
        std::size_t end = begin;
        for (std::size_t word = begin; word < text_.size() && columnOf(word) >= columnOf(begin);) {
            end = orEnd(text_.find_first_of("\r\n", word));
            word = text_.find_first_not_of(" \r\n", end);
        }
        return end;
    }

    std::string blockOf(Keys keys, std::size_t indent) const {
        return base::concat(std::string(indent, ' '), keys.front(), keys.size() == 1 ? ": off" : ":", newline_,
                            keys.size() == 1 ? "" : blockOf(keys.subspan(1), indent + 2));
    }

    static std::string flowOf(Keys keys) {
        return base::concat(keys.front(), ": ",
                            keys.size() == 1 ? "off" : base::concat('{', flowOf(keys.subspan(1)), '}'));
    }

    Replacement linesAt(std::size_t offset, const std::string& lines) const {
        return {offset, offset, base::concat(columnOf(offset) == 0 ? "" : newline_, lines)};
    }

    bool isFlow(const rules::YamlNode& map) const { return text_[orEnd(map.offset)] == '{'; }
    std::size_t orEnd(std::size_t offset) const { return std::min(offset, text_.size()); }
    std::size_t after(std::size_t offset) const { return offset < text_.size() ? offset + 1 : text_.size(); }
    std::size_t afterColon(const rules::YamlNode& key) const { return after(text_.find(':', key.offset)); }
    std::size_t nextLine(std::size_t offset) const { return after(text_.find('\n', offset)); }
    std::size_t endOfDocument() const { return after(text_.find("\n...")); }
    std::size_t columnOf(std::size_t offset) const {
        return offset - (std::string_view(text_).substr(0, offset).rfind('\n') + 1);
    }

    const std::string& text_;
    std::string_view newline_;
};

/// Null if it is no YAML.
rules::YamlNode::Pointer rootOf(const std::string& text) {
    rules::Mistakes mistakes;
    const rules::YamlNode::Pointer root =
        rules::parseYaml(std::make_shared<rules::YamlFile>(rules::kConfigFileName, text), mistakes);
    return mistakes.sorted().empty() ? root : nullptr;
}

} // namespace

std::optional<Replacement> turnRuleOff(const std::string& text, const std::string& rule) {
    const rules::YamlNode::Pointer root = rootOf(text);
    const std::vector<std::string> keys = {"rules", rule};
    return root ? ConfigEditor(text).inRoot(*root, keys) : std::nullopt;
}

std::optional<Replacement> suppressRule(const std::string& text, const std::string& rule) {
    const rules::YamlNode::Pointer root = rootOf(text);
    const std::string item = base::concat("{rule: ", rule, ", reason: Turned off in the editor}");
    return root ? ConfigEditor(text).addItem(*root, "suppress", item) : std::nullopt;
}

} // namespace dpucheck::server
