#include "rules/config/simple_yaml.h"

namespace dpucheck::rules {
namespace {

/// Reads indented maps and lists, `>-`, brackets, and other text that ends on its line.
class SimpleYamlReader {
public:
    explicit SimpleYamlReader(const std::shared_ptr<const YamlFile>& file) : file_(file), text_(file->text) {}

    YamlNode::Pointer read() {
        goToContent();
        const YamlNode::Pointer root = block();
        return isSimple_ && at_ == text_.size() ? root : nullptr;
    }

private:
    using Kind = YamlNode::Kind;

    bool sees(std::string_view word) const { return text_.substr(at_).starts_with(word); }
    std::size_t findAny(std::string_view bytes) const {
        return std::min(text_.find_first_of(bytes, at_), text_.size());
    }
    std::size_t endOfLine() const { return std::min(text_.find('\n', at_), text_.size()); }
    std::size_t column() const { return at_ - (at_ == 0 ? 0 : text_.rfind('\n', at_ - 1) + 1); }
    bool isInColumn(std::size_t wanted) const { return isSimple_ && at_ != text_.size() && column() == wanted; }
    void skipAny(std::string_view bytes) { at_ = std::min(text_.find_first_not_of(bytes, at_), text_.size()); }
    bool skip(std::string_view word) {
        const bool isThere = sees(word);
        at_ += isThere ? word.size() : 0;
        return isThere;
    }
    void goToContent() {
        for (skipAny(" \n"); sees("#"); skipAny(" \n"))
            at_ = endOfLine();
    }
    std::shared_ptr<YamlNode> make(Kind kind) const {
        return std::make_shared<YamlNode>(YamlNode{.kind = kind, .file = file_, .offset = at_});
    }

    bool seesKey() const {
        const std::size_t end = text_.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", at_);
        return end != at_ && end != std::string_view::npos &&
               (text_.substr(end, 2) == ": " || text_.substr(end, 2) == ":\n");
    }

    YamlNode::Pointer key() {
        isSimple_ &= seesKey();
        YamlNode::Pointer name = plain(findAny(":"));
        skip(":");
        skipAny(" ");
        return name;
    }

    YamlNode::Pointer block() {
        const std::size_t indent = column();
        const auto node = make(sees("- ") ? Kind::List : Kind::Map);
        while (node->kind == Kind::List && isInColumn(indent) && skip("- "))
            node->items.push_back(seesKey() ? block() : restOfLine());
        while (node->kind == Kind::Map && isInColumn(indent))
            node->entries.push_back({key(), value(indent)});
        isSimple_ &= at_ != node->offset && (at_ == text_.size() || column() < indent);
        return node;
    }

    YamlNode::Pointer value(std::size_t indent) {
        if (!sees("\n"))
            return sees(">-\n") ? folded(indent) : restOfLine();
        goToContent();
        isSimple_ &= column() > indent;
        return block();
    }

    YamlNode::Pointer folded(std::size_t outer) {
        const auto node = make(Kind::Text);
        skip(">-\n");
        skipAny(" ");
        const std::size_t indent = column();
        for (isSimple_ &= indent > outer; isInColumn(indent) && !sees("\n"); skipAny(" ")) {
            node->text.append(node->text.empty() ? "" : " ").append(text_.substr(at_, endOfLine() - at_));
            at_ = endOfLine();
            skip("\n");
        }
        isSimple_ &= column() <= outer && !sees("\n");
        goToContent();
        return node;
    }

    YamlNode::Pointer restOfLine() {
        YamlNode::Pointer node = inLine("\n");
        isSimple_ &= sees("\n");
        goToContent();
        return node;
    }

    /// Text without quotes goes up to one of `ends`.
    YamlNode::Pointer inLine(std::string_view ends) {
        if (sees("'") || sees("\""))
            return quoted();
        if (!sees("[") && !sees("{"))
            return plain(findAny(ends));
        constexpr std::string_view kEndsInBrackets = ",[]{}?\n";
        const auto node = make(sees("[") ? Kind::List : Kind::Map);
        ++at_;
        do {
            skipAny(" \n");
            if (node->kind == Kind::List)
                node->items.push_back(inLine(kEndsInBrackets));
            else
                node->entries.push_back({key(), inLine(kEndsInBrackets)});
        } while (isSimple_ && skip(","));
        isSimple_ &= skip(node->kind == Kind::List ? "]" : "}");
        return node;
    }

    YamlNode::Pointer quoted() {
        const auto node = make(Kind::Text);
        const std::string_view quote = text_.substr(at_++, 1);
        node->text = text_.substr(at_, findAny(quote) - at_);
        at_ += node->text.size();
        isSimple_ &= skip(quote) && node->text.find_first_of("\\\n") == std::string::npos;
        return node;
    }

    YamlNode::Pointer plain(std::size_t end) {
        const auto node = make(Kind::Text);
        const std::string& text = node->text = text_.substr(at_, end - at_);
        node->plain = true;
        at_ = end;
        isSimple_ &= text.find_first_not_of("-?:,!&*|>%@`#~ ") == 0 && node->word() != "null" && !text.ends_with(' ') &&
                     !text.ends_with(':') && text.find(": ") == std::string::npos &&
                     text.find(" #") == std::string::npos;
        return node;
    }

    const std::shared_ptr<const YamlFile>& file_;
    std::string_view text_;
    std::size_t at_ = 0;
    bool isSimple_ = true;
};

} // namespace

YamlNode::Pointer parseSimpleYaml(const std::shared_ptr<const YamlFile>& file) {
    return SimpleYamlReader(file).read();
}

} // namespace dpucheck::rules
