#include "server/config_assist/expression_cursor.h"

#include "rules/language/lexer.h"

#include <algorithm>
#include <array>

namespace dpucheck::server {
namespace {

using rules::Token;
using Wants = ExpressionCursor::Wants;

/// A scalar without the escapes of YAML's quotes.
struct Unquoted {
    std::string text;
    std::vector<std::size_t> offsets; ///< In the file, where each letter starts and the last one ends.
};

Unquoted unquote(std::string_view file, const OutlineNode& scalar) {
    const char escape = scalar.quote == '"' ? '\\' : scalar.quote;
    const std::size_t end = std::min(scalar.end, file.size());
    Unquoted result;
    for (std::size_t at = scalar.begin; at < end; ++at) {
        result.offsets.push_back(at);
        if (escape != 0 && file[at] == escape && at + 1 < end &&
            (file[at + 1] == scalar.quote || file[at + 1] == escape))
            ++at;
        result.text += file[at];
    }
    result.offsets.push_back(end);
    return result;
}

bool spells(const Token& token, std::string_view word) {
    return token.kind != Token::Kind::String && token.text == word;
}

/// The field in `field ==`, `field !=` or `field in ["a", ` at the end of the tokens.
const rules::Field* comparedField(std::vector<Token> tokens) {
    const auto take = [&](std::string_view word) {
        const bool found = !tokens.empty() && spells(tokens.back(), word);
        if (found)
            tokens.pop_back();
        return found;
    };
    while (take(","))
        if (!tokens.empty() && tokens.back().kind == Token::Kind::String)
            tokens.pop_back();
    if (take("[") && take("in"))
        take("not");
    else if (!take("==") && !take("!="))
        return nullptr;
    if (tokens.empty() || tokens.back().kind != Token::Kind::Name)
        return nullptr;
    const rules::Field* field = rules::findField(tokens.back().text);
    return field && !field->values.empty() ? field : nullptr;
}

Wants wantedAfter(const std::vector<Token>& tokens) {
    constexpr std::array<std::string_view, 4> kBinary = {"and", "or", "in", "matches"};
    // `not` changes nothing: it stands before an operand, or before `in` and `matches`.
    const auto last =
        std::find_if(tokens.rbegin(), tokens.rend(), [](const Token& token) { return !spells(token, "not"); });
    if (last == tokens.rend() || std::ranges::any_of(kBinary, [&](auto word) { return spells(*last, word); }))
        return Wants::Operand;
    if (spells(*last, ":"))
        return Wants::Format;
    const bool endsOperand = last->kind != Token::Kind::Symbol || spells(*last, ")") || spells(*last, "]");
    return endsOperand ? Wants::Operator : Wants::Operand;
}

/// Where the next expression of a template starts: after a brace that is not doubled.
std::size_t nextPlaceholder(std::string_view text, std::size_t at) {
    for (; (at = text.find('{', at)) != std::string_view::npos; at += 2)
        if (!text.substr(at).starts_with("{{"))
            return at + 1;
    return text.size();
}

/// `token` holds the letter at `at`, and comes after `earlier`.
ExpressionCursor cursorIn(const Unquoted& source, const Token& token, std::size_t at,
                          const std::vector<Token>& earlier) {
    const auto isInValue = [](char letter) { return rules::continuesName(letter) || letter == '-'; };
    if (token.kind == Token::Kind::Symbol || !isInValue(source.text[at]))
        return {};
    if (token.kind != Token::Kind::String)
        return {wantedAfter(earlier), source.offsets[token.begin], source.offsets[token.end], earlier.empty(),
                comparedField(earlier)};
    std::size_t begin = at, end = at;
    while (isInValue(source.text[begin - 1])) // The opening quote ends it.
        --begin;
    while (end < token.end && isInValue(source.text[end]))
        ++end;
    return {Wants::StringContent, source.offsets[begin], source.offsets[end], earlier.empty(), comparedField(earlier)};
}

} // namespace

ExpressionCursor expressionCursor(std::string_view text, const OutlineNode& scalar, std::size_t offset,
                                  bool isTemplate) {
    const Unquoted source = unquote(text, scalar);
    const std::size_t cursor = std::ranges::lower_bound(source.offsets, offset) - source.offsets.begin();
    std::vector<Token> earlier;
    for (std::size_t at = isTemplate ? nextPlaceholder(source.text, 0) : 0;;) {
        Token token = rules::scanToken(source.text, at);
        if (token.kind == Token::Kind::End || token.begin > cursor)
            return {};
        if (cursor < token.end)
            return cursorIn(source, token, cursor, earlier);
        at = token.end;
        if (isTemplate && spells(token, "}")) {
            at = nextPlaceholder(source.text, at);
            earlier.clear();
        } else {
            earlier.push_back(std::move(token));
        }
    }
}

} // namespace dpucheck::server
