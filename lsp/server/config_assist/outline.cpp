#include "server/config_assist/outline.h"

#include <algorithm>

namespace dpucheck::server {
namespace {

/// Indentation is trusted over brackets and quotes, so that one left open spoils only its own value.
class OutlineScanner {
public:
    OutlineScanner(std::string_view text, std::vector<OutlineNode>& nodes) : text_(text), nodes_(nodes) {}

    void scan() {
        nodes_.emplace_back();
        for (at_ = text_.starts_with("\xef\xbb\xbf") ? 3 : 0; at_ < text_.size(); at_ = lineEnd(at_) + 1)
            scanLine();
    }

private:
    using Kind = OutlineNode::Kind;
    struct Block {
        std::size_t node = 0;
        std::size_t indent = 0;
    };
    struct Bracket {
        bool isList = false;
        std::size_t owner = 0;
        std::size_t entry = 0; ///< The key or item since the last comma, or 0.
    };

    char letter(std::size_t at) const { return at < text_.size() ? text_[at] : '\n'; }
    bool isOneOf(std::size_t at, std::string_view letters) const {
        return letters.find(letter(at)) != std::string_view::npos;
    }
    bool isBlank(std::size_t at) const { return isOneOf(at, " \t\r\n"); }
    std::size_t lineEnd(std::size_t at) const { return std::min(text_.find('\n', at), text_.size()); }
    std::size_t afterSpaces(std::size_t at) const {
        return std::min(text_.find_first_not_of(" \t\r", at), text_.size());
    }
    std::size_t owner() const { return blocks_.empty() ? 0 : blocks_.back().node; }

    /// Whether the line after this line break can belong to the current value.
    bool continues(std::size_t lineBreak) const {
        const std::size_t first = afterSpaces(lineBreak + 1);
        return first < text_.size() &&
               (blocks_.empty() || letter(first) == '\n' || first - lineBreak - 1 > blocks_.back().indent);
    }

    std::size_t add(OutlineNode node, std::size_t parent) {
        node.parent = parent;
        nodes_[parent].children.push_back(nodes_.size());
        nodes_.push_back(std::move(node));
        return nodes_.size() - 1;
    }

    /// Passes spaces, anchors and tags. Returns whether the line has more than a comment left.
    bool findToken() {
        for (at_ = afterSpaces(at_); isOneOf(at_, "&!") && !isBlank(at_ + 1); at_ = afterSpaces(at_))
            while (!isBlank(at_))
                ++at_;
        return !isOneOf(at_, "#\n");
    }

    void scanLine() {
        const std::size_t start = at_;
        if (text_.substr(at_).starts_with("---") && isBlank(at_ + 3))
            return;
        for (bool first = true, afterKey = false; findToken(); first = false) {
            const std::size_t indent = (first ? afterSpaces(start) : at_) - start;
            const bool isItem = !afterKey && letter(at_) == '-' && isBlank(at_ + 1);
            if (first)
                closeBlocks(indent, isItem);
            if (isItem) {
                blocks_.push_back({add({Kind::Item}, owner()), indent});
                ++at_;
                continue;
            }
            if (isOneOf(at_, "[{"))
                return scanBrackets();
            if (!first && isOneOf(at_, "|>"))
                return scanBlockScalar();
            OutlineNode node = readScalar(false, !afterKey);
            if (afterKey || !takeColon(node)) {
                node.mayBeKey = !afterKey;
                return addBlockValue(std::move(node), first);
            }
            blocks_.push_back({add(std::move(node), owner()), indent});
            afterKey = true;
        }
    }

    void closeBlocks(std::size_t indent, bool isItem) {
        // A list may be indented as far as its key.
        while (!blocks_.empty() && blocks_.back().indent >= indent &&
               !(isItem && blocks_.back().indent == indent && nodes_[owner()].kind == Kind::Key))
            blocks_.pop_back();
    }

    void addBlockValue(OutlineNode node, bool startsLine) {
        OutlineNode& last = nodes_.back();
        if (startsLine && last.kind == Kind::Scalar && last.parent == owner() && !last.mayBeKey && !last.quote &&
            text_.find_first_not_of(" \t\r\n", last.end) == node.begin - (node.quote ? 1 : 0))
            last.end = at_;
        else
            add(std::move(node), owner());
    }

    void scanBlockScalar() {
        const std::size_t header = lineEnd(at_);
        for (at_ = header; continues(at_);)
            at_ = lineEnd(at_ + 1);
        add({Kind::Scalar, 0, header, at_}, owner());
    }

    void scanBrackets() {
        std::vector<Bracket> open;
        const auto parent = [&] {
            if (open.empty())
                return owner();
            Bracket& inner = open.back();
            if (inner.isList && inner.entry == 0)
                inner.entry = add({Kind::Item}, inner.owner);
            return inner.entry != 0 ? inner.entry : inner.owner;
        };
        do {
            if (!findToken()) {
                at_ = lineEnd(at_);
                if (!continues(at_) && !isOneOf(afterSpaces(at_ + 1), "#]}"))
                    return;
                ++at_;
            } else if (isOneOf(at_, "[{")) {
                open.push_back({letter(at_++) == '[', parent()});
            } else if (isOneOf(at_, "]}")) {
                open.pop_back();
                ++at_;
            } else if (letter(at_) == ',') {
                open.back().entry = 0;
                ++at_;
            } else {
                const bool wantsKey = !open.back().isList && open.back().entry == 0;
                OutlineNode node = readScalar(true, wantsKey);
                const bool isKey = wantsKey && takeColon(node);
                node.mayBeKey = wantsKey && !isKey;
                const std::size_t added = add(std::move(node), parent());
                if (isKey)
                    open.back().entry = added;
            }
        } while (!open.empty());
    }

    bool takeColon(OutlineNode& node) {
        if (letter(afterSpaces(at_)) != ':')
            return false;
        at_ = afterSpaces(at_) + 1;
        node.kind = Kind::Key;
        return true;
    }

    OutlineNode readScalar(bool inBrackets, bool mayBeKey) {
        if (isOneOf(at_, "\"'"))
            return readQuoted();
        const std::string_view stops = inBrackets ? "\n,[]{}" : "\n";
        OutlineNode node{Kind::Scalar, 0, at_, at_};
        for (; !isOneOf(at_, stops); ++at_) {
            const bool endsKey = mayBeKey && letter(at_) == ':' && (isBlank(at_ + 1) || isOneOf(at_ + 1, stops));
            if (endsKey || (letter(at_) == '#' && isBlank(at_ - 1)))
                break;
            if (!isBlank(at_))
                node.end = at_ + 1;
        }
        return node;
    }

    OutlineNode readQuoted() {
        const char quote = letter(at_++);
        const std::size_t begin = at_;
        for (; at_ < text_.size() && (letter(at_) != '\n' || continues(at_)); ++at_) {
            if (letter(at_) == (quote == '"' ? '\\' : '\'') && (quote == '"' || letter(at_ + 1) == '\''))
                ++at_;
            else if (letter(at_) == quote)
                return {Kind::Scalar, 0, begin, at_++, quote};
        }
        at_ = std::min(at_, text_.size());
        return {Kind::Scalar, 0, begin, at_, quote};
    }

    std::string_view text_;
    std::vector<OutlineNode>& nodes_;
    std::vector<Block> blocks_;
    std::size_t at_ = 0;
};

} // namespace

Outline::Outline(std::string_view text) : text_(text) {
    OutlineScanner(text, nodes_).scan();
}

std::string_view Outline::textOf(std::size_t node) const {
    return text_.substr(nodes_[node].begin, nodes_[node].end - nodes_[node].begin);
}

std::size_t Outline::at(std::size_t offset) const {
    const auto found = std::ranges::find_if(
        nodes_, [&](const OutlineNode& node) { return node.begin <= offset && offset < node.end; });
    return found == nodes_.end() ? 0 : static_cast<std::size_t>(found - nodes_.begin());
}

std::vector<std::size_t> Outline::entriesOf(std::string_view key) const {
    const std::size_t section = find(0, key);
    std::vector<std::size_t> entries = section != 0 ? nodes_[section].children : std::vector<std::size_t>();
    std::erase_if(entries, [&](std::size_t node) { return nodes_[node].kind != OutlineNode::Kind::Key; });
    return entries;
}

std::size_t Outline::find(std::size_t node, std::string_view key) const {
    for (const std::size_t child : nodes_[node].children)
        if (nodes_[child].kind == OutlineNode::Kind::Key && textOf(child) == key)
            return child;
    return 0;
}

std::string_view Outline::valueOf(std::size_t node, std::string_view key) const {
    const std::size_t found = find(node, key);
    return found == 0 || nodes_[found].children.empty() ? "" : textOf(nodes_[found].children.front());
}

} // namespace dpucheck::server
