#include "server/config_assist/expression_cursor.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace dpucheck::server {
namespace {

using ExpressionWords = std::vector<std::string_view>;
/// Stands for any string among the words.
constexpr std::string_view kSomeString = "\"";

bool isNameLetter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '.';
}

/// The field in `field ==`, `field !=` or `field in ["a", ` at the end of the words.
const rules::Field* comparedField(ExpressionWords words) {
    const auto take = [&](std::string_view word) {
        const bool found = !words.empty() && words.back() == word;
        if (found)
            words.pop_back();
        return found;
    };
    while (take(","))
        take(kSomeString);
    if (take("[") && take("in"))
        take("not");
    else if (!take("=") || !(take("=") || take("!")))
        return nullptr;
    const rules::Field* field = words.empty() ? nullptr : rules::findField(words.back());
    return field && !field->values.empty() ? field : nullptr;
}

ExpressionCursor::Wants wantedAfter(const ExpressionWords& words) {
    using Wants = ExpressionCursor::Wants;
    constexpr std::array<std::string_view, 4> kBinary = {"and", "or", "in", "matches"};
    // `not` changes nothing: it stands before an operand, or before `in` and `matches`.
    const auto last = std::find_if(words.rbegin(), words.rend(), [](std::string_view word) { return word != "not"; });
    if (last == words.rend() || std::ranges::count(kBinary, *last) != 0)
        return Wants::Operand;
    if (*last == ":")
        return Wants::Format;
    const bool endsOperand = isNameLetter(last->front()) || *last == kSomeString || *last == ")" || *last == "]";
    return endsOperand ? Wants::Operator : Wants::Operand;
}

} // namespace

ExpressionCursor expressionCursor(std::string_view text, const OutlineNode& scalar, std::size_t offset,
                                  bool isTemplate) {
    text = text.substr(0, scalar.end);
    const auto nameEnd = [&](std::size_t at, bool withDashes) {
        while (at < text.size() && (isNameLetter(text[at]) || (withDashes && text[at] == '-')))
            ++at;
        return at;
    };
    ExpressionWords words;
    bool inExpression = !isTemplate;
    char quote = 0;
    for (std::size_t at = scalar.begin; at <= offset;) {
        // YAML's own quote is escaped, by a backslash or by doubling it.
        if (scalar.quote != 0 && at + 1 < text.size() && text[at + 1] == scalar.quote)
            ++at;
        const char letter = text[at];
        const std::size_t begin = at;
        at = std::max(at + 1, nameEnd(at, quote != 0));
        if (!inExpression) {
            const bool doubled = letter == '{' && text.substr(at).starts_with('{');
            at += doubled ? 1 : 0;
            inExpression = letter == '{' && !doubled;
        } else if (isNameLetter(letter) && offset < at) {
            return {quote != 0 ? ExpressionCursor::Wants::StringContent : wantedAfter(words), begin, at, words.empty(),
                    comparedField(words)};
        } else if (quote != 0) {
            if (letter == quote) {
                quote = 0;
                words.push_back(kSomeString);
            }
        } else if (letter == '"' || letter == '\'') {
            quote = letter;
        } else if (isTemplate && letter == '}') {
            inExpression = false;
            words.clear();
        } else if (std::isspace(static_cast<unsigned char>(letter)) == 0) {
            words.push_back(text.substr(begin, at - begin));
        }
    }
    return {};
}

} // namespace dpucheck::server
