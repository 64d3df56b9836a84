#include "server/config_assist/config_assist.h"

#include "base/text.h"
#include "server/config_assist/expression_cursor.h"
#include "server/config_assist/vocabulary.h"

#include <algorithm>

namespace dpucheck::server {
namespace {

/// What the value of a key or list item must be.
struct ConfigSlot {
    rules::Shape shape = rules::Shape::Mapping;
    rules::Section section = rules::Section::Config;
    std::string_view key;
    std::optional<engine::EventKind> event;
    bool isItem = false;
    std::span<const std::string_view> choices;

    bool hasFixedKeys() const {
        return shape == rules::Shape::Mapping || shape == rules::Shape::Mappings ||
               (shape == rules::Shape::RuleSeverity && (isItem || section == rules::Section::Rule));
    }
};

/// Finds the words that can stand where the byte at an offset is.
class WordFinder {
public:
    /// For typing, words come ready to insert, and those that would be a mistake are left out.
    enum class Purpose : std::uint8_t { Typing, Reading };

    WordFinder(std::string_view text, std::size_t offset, const rules::Config& config, Purpose purpose)
        : outline_(text), project_(outline_, config), offset_(offset), index_(outline_.at(offset)),
          node_(outline_[index_]), typing_(purpose == Purpose::Typing) {}

    ConfigWords find() {
        if (index_ == 0)
            return {};
        const ConfigSlot slot = slotOf(node_.parent);
        const bool isKey = node_.kind == OutlineNode::Kind::Key;
        if (!isKey && (slot.shape == rules::Shape::Expression || slot.shape == rules::Shape::Expressions ||
                       slot.shape == rules::Shape::Template))
            return inExpression(slot);
        if (outline_.textOf(index_).find_first_of(" :\r\n") != std::string_view::npos)
            return {};
        if (isKey || node_.mayBeKey)
            offerKeys(slot);
        if (!isKey)
            offerValues(slot);
        return placed(node_.begin, node_.end);
    }

private:
    ConfigSlot slotOf(std::size_t node) const {
        std::vector<std::size_t> path;
        for (; node != 0; node = outline_[node].parent)
            path.push_back(node);
        ConfigSlot slot;
        for (; !path.empty(); path.pop_back()) {
            if (outline_[path.back()].kind == OutlineNode::Kind::Key) {
                slot = slotOfKey(slot, path.back());
            } else {
                slot.isItem = true;
                slot.section = slot.shape == rules::Shape::RuleSeverity ? rules::Section::Escalation : slot.section;
            }
        }
        return slot;
    }

    ConfigSlot slotOfKey(const ConfigSlot& outer, std::size_t node) const {
        const std::string_view name = outline_.textOf(node);
        if (name == "<<")
            return outer;
        if (outer.shape == rules::Shape::RuleMap)
            return {rules::Shape::RuleSeverity, rules::Section::Rule, "", project_.eventOf(name)};
        if (outer.key == "macros")
            return {rules::Shape::Expression};
        const std::span<const rules::Key> keys = rules::keysOf(outer.section);
        const auto key = std::ranges::find(keys, name, &rules::Key::name);
        if (!outer.hasFixedKeys() || key == keys.end())
            return {rules::Shape::Text};
        const bool ownEvent = outer.section == rules::Section::Also;
        return {
            key->shape, key->inner,
            key->name,  ownEvent ? rules::eventNamed(outline_.valueOf(outline_[node].parent, "event")) : outer.event,
            false,      key->choices};
    }

    void offer(const ConfigWords& words) { words_.insert(words_.end(), words.begin(), words.end()); }

    void offerKeys(const ConfigSlot& slot) {
        if (slot.hasFixedKeys())
            offer(keyWords(slot.section));
        else if (slot.shape == rules::Shape::RuleMap)
            offer(project_.rules());
        else if (!typing_ && (slot.key == "macros" || slot.key == "lists"))
            offer(project_.macrosAndLists());
        if (!typing_)
            return;
        std::erase_if(words_, [&](const ConfigCompletion& word) { return outline_.find(node_.parent, word.label); });
        if (node_.mayBeKey && node_.quote == 0)
            for (ConfigCompletion& word : words_)
                word.insertText += ": ";
    }

    void offerValues(const ConfigSlot& slot) {
        switch (slot.shape) {
        case rules::Shape::Flag: return offerKeywords({"true", "false"});
        case rules::Shape::Choice:
            for (const std::string_view choice : slot.choices)
                words_.push_back(plainWord(choice, ConfigItemKind::Value, std::string(slot.key)));
            return;
        case rules::Shape::Event: return offer(eventWords());
        case rules::Shape::RuleIds: return offer(project_.rules());
        case rules::Shape::Severity: return offer(severityWords());
        case rules::Shape::FailOn:
            words_.push_back(plainWord("never", ConfigItemKind::Value, "severity", "No finding fails a check."));
            return offer(severityWords());
        case rules::Shape::RuleSeverity:
            if (node_.mayBeKey && slot.section == rules::Section::Rule)
                return;
            if (!slot.isItem)
                words_.push_back(plainWord("off", ConfigItemKind::Value, "severity", "Turns the rule off."));
            return offer(severityWords());
        default: return;
        }
    }

    ConfigWords inExpression(const ConfigSlot& slot) {
        using Wants = ExpressionCursor::Wants;
        const ExpressionCursor cursor =
            expressionCursor(outline_.text(), node_, offset_, slot.shape == rules::Shape::Template);
        if (cursor.compared && (typing_ || cursor.wants == Wants::StringContent))
            offerValuesOf(*cursor.compared, cursor.wants == Wants::StringContent);
        else if (cursor.wants == Wants::Format)
            words_.push_back(plainWord("hex", ConfigItemKind::Keyword, "format", "Shows the number in hexadecimal."));
        else if (cursor.wants == Wants::Operator && typing_)
            offerKeywords({"and", "or", "in", "not", "matches"});
        else if (cursor.wants == Wants::Operand || cursor.wants == Wants::Operator)
            offerOperands(slot, cursor.isFirst);
        return placed(cursor.begin, cursor.end);
    }

    void offerValuesOf(const rules::Field& field, bool inString) {
        const std::string_view quote = inString ? "" : node_.quote == '"' ? "'" : "\"";
        for (const std::string_view value : field.values) {
            words_.push_back(plainWord(value, ConfigItemKind::Value, field.name, std::string(field.doc)));
            words_.back().insertText = base::concat(quote, value, quote);
        }
    }

    void offerKeywords(std::initializer_list<std::string_view> keywords) {
        for (const std::string_view keyword : keywords)
            words_.push_back(plainWord(keyword, ConfigItemKind::Keyword));
    }

    void offerOperands(const ConfigSlot& slot, bool isFirst) {
        const bool wantsField = slot.key == "at" || slot.key == "touching";
        const bool onlyField = typing_ && wantsField && isFirst;
        for (const rules::Field& field : rules::fieldTable()) {
            const bool ofEvent = !slot.event || (field.events & rules::eventSet(*slot.event)) != 0;
            const bool isValue = field.type != rules::ValueType::Place && field.type != rules::ValueType::Span;
            const bool isWanted =
                wantsField && field.type == (slot.key == "at" ? rules::ValueType::Place : rules::ValueType::Span);
            if (!typing_ || (ofEvent && (isWanted || (isValue && !onlyField))))
                words_.push_back(fieldWord(field));
        }
        if (onlyField)
            return;
        offer(functionWords());
        offer(project_.macrosAndLists());
        offerKeywords({"not", "true", "false"});
    }

    ConfigWords placed(std::size_t begin, std::size_t end) {
        for (ConfigCompletion& word : words_) {
            word.begin = begin;
            word.end = end;
        }
        return std::move(words_);
    }

    Outline outline_;
    ProjectWords project_;
    std::size_t offset_;
    std::size_t index_;
    const OutlineNode& node_;
    bool typing_;
    ConfigWords words_;
};

} // namespace

std::vector<ConfigCompletion> completeConfig(std::string_view text, std::size_t offset, const rules::Config& config) {
    // With one more letter there is a word at the cursor, even where nothing is typed yet.
    offset = std::min(offset, text.size());
    const std::string typed = base::concat(text.substr(0, offset), '_', text.substr(offset));
    ConfigWords words = WordFinder(typed, offset, config, WordFinder::Purpose::Typing).find();
    for (ConfigCompletion& word : words)
        --word.end;
    return words;
}

std::optional<ConfigHover> hoverConfig(std::string_view text, std::size_t offset, const rules::Config& config) {
    for (const ConfigCompletion& word : WordFinder(text, offset, config, WordFinder::Purpose::Reading).find()) {
        if (word.documentation.empty() || word.label != text.substr(word.begin, word.end - word.begin))
            continue;
        const bool hasTitle = word.kind == ConfigItemKind::Rule && config.findRule(word.label); // Its page has one.
        const std::string title = word.kind == ConfigItemKind::Function
                                      ? base::concat('`', word.detail, "`\n\n")
                                      : base::concat('`', word.label, "` (", word.detail, ")\n\n");
        return ConfigHover{(hasTitle ? "" : title) + word.documentation, word.begin, word.end};
    }
    return std::nullopt;
}

} // namespace dpucheck::server
