#include "rules/language/compiler.h"

#include "base/text.h"
#include "rules/language/parser.h"

#include <algorithm>

namespace dpucheck::rules {

std::span<const FunctionInfo> functionTable() {
    static constexpr std::array<FunctionInfo, 6> kFunctions = {{
        {"within", "within(function)", "Whether a function is under way, inlined or not. Takes a glob, or a list."},
        {"holding", "holding(mutex)", "Whether the tasklet holds that mutex, one of a list, or with no argument any."},
        {"if", "if(condition, a, b)", "`a` if the condition holds, else `b`."},
        {"text", "text(number)", "The number as decimal text."},
        {"hex", "hex(number)", "The number as text, such as `0xd8`."},
        {"counted", "counted(number, noun)", "The number with its noun, such as `1 byte` or `2 bytes`."},
    }};
    return kFunctions;
}

bool Compiler::checkName(const YamlNode& name) {
    const auto earlier = definitions_.find(name.text);
    if (!isIdentifier(name.text))
        mistakes_.add(name,
                      base::concat('`', name.text, "` cannot be used in an expression; use letters, digits and `_`"));
    else if ((findField(name.text) && !findField(name.text)->yieldsToMacro) || isKeyword(name.text))
        mistakes_.add(name,
                      base::concat('`', name.text, "` already has a meaning in expressions; choose another name"));
    else if (earlier != definitions_.end() && earlier->second.body->file == name.file)
        mistakes_.add(name, base::concat('`', name.text, "` is both a list and a macro; rename one"));
    else
        return true;
    return false;
}

void Compiler::defineMacro(const YamlNode& name, const YamlNode& body) {
    if (checkName(name))
        definitions_[name.text] = {&body, nullptr, false};
}

void Compiler::defineList(const YamlNode& name, const YamlNode& items) {
    const std::vector<const YamlNode*> nodes = items.oneOrMany();
    const bool numbers =
        std::ranges::all_of(nodes, [](const YamlNode* item) { return item->plain && parseInteger(item->text); });
    std::vector<ExpressionPtr> values;
    for (const YamlNode* item : nodes)
        if (mistakes_.expect(*item, YamlNode::Kind::Text, "a name or a number"))
            values.push_back(numbers ? makeLiteral(ValueType::Int, parseInteger(item->text).value_or(0))
                                     : makeLiteral(ValueType::String, 0, item->text));
    if (checkName(name))
        definitions_[name.text] = {&items, makeOperation(Operator::List, ValueType::List, std::move(values)), false};
}

void Compiler::checkMacros() {
    for (auto& [name, definition] : definitions_)
        valueOf(definition);
}

const ExpressionPtr& Compiler::valueOf(Definition& definition) {
    if (!definition.value) {
        definition.compiling = true;
        definition.value = compileAny(*definition.body, std::nullopt);
        definition.compiling = false;
    }
    return definition.value;
}

ExpressionPtr Compiler::compileAny(const YamlNode& node, std::optional<engine::EventKind> event) {
    if (mistakes_.expect(node, YamlNode::Kind::Text, "an expression")) {
        try {
            return Parser(*this, node, event, 0).parseAll();
        } catch (const SyntaxError& error) {
            mistakes_.add(node, error.message, error.begin, error.end);
        }
    }
    return makeLiteral(ValueType::Invalid, 0);
}

ExpressionPtr Compiler::compile(const YamlNode& node, std::optional<engine::EventKind> event, ValueType type) {
    ExpressionPtr value = compileAny(node, event);
    if (value->type == type || value->type == ValueType::Invalid)
        return value;
    mistakes_.add(node, base::concat("expected ", inWords(type), ", but `", node.text, "` is ", inWords(value->type)));
    return makeLiteral(ValueType::Invalid, 0);
}

Template Compiler::compileTemplate(const YamlNode& node, std::optional<engine::EventKind> event) {
    Template result{{{}}};
    if (!mistakes_.expect(node, YamlNode::Kind::Text, "a text"))
        return result;
    const std::string& text = node.text;
    try {
        for (std::size_t at = 0; at < text.size();) {
            const char letter = text[at++];
            const bool doubled = (letter == '{' || letter == '}') && at < text.size() && text[at] == letter;
            if (letter != '{' || doubled) {
                result.parts.back().text += letter;
                at += doubled ? 1 : 0;
            } else {
                at = Parser(*this, node, event, at).parsePlaceholder(result.parts.back());
                result.parts.emplace_back();
            }
        }
    } catch (const SyntaxError& error) {
        mistakes_.add(node, error.message, error.begin, error.end);
    }
    return result;
}

} // namespace dpucheck::rules
