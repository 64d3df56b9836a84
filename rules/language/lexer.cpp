#include "rules/language/lexer.h"

#include "base/text.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace dpucheck::rules {
namespace {

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool isWordLetter(char letter) {
    return isDigit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

Token readString(std::string_view source, std::size_t begin) {
    std::string text;
    for (std::size_t at = begin + 1; at < source.size(); ++at) {
        if (source[at] == source[begin])
            return {Token::Kind::String, text, 0, begin, at + 1};
        // Other backslashes stay, for globs.
        if (source[at] == '\\' && at + 1 < source.size() && (source[at + 1] == source[begin] || source[at + 1] == '\\'))
            ++at;
        text += source[at];
    }
    return {Token::Kind::String, text, 0, begin, source.size(), "this string has no closing quote"};
}

Token readWord(std::string_view source, std::size_t begin) {
    std::size_t end = begin;
    while (end < source.size() && continuesName(source[end]))
        ++end;
    const std::string text(source.substr(begin, end - begin));
    if (!isDigit(text.front()))
        return {Token::Kind::Name, text, 0, begin, end};
    if (const auto number = parseInteger(text))
        return {Token::Kind::Number, text, *number, begin, end};
    return {Token::Kind::Number,
            text,
            0,
            begin,
            end,
            base::concat('`', text, "` is not a whole number that fits in 64 bits")};
}

Token readSymbol(std::string_view source, std::size_t begin) {
    constexpr std::array<std::string_view, 8> kPairs = {"==", "!=", "<=", ">=", "<<", ">>", "&&", "||"};
    constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kFromC = {
        {{"&&", "and"}, {"||", "or"}, {"!", "not"}, {"=", "=="}}};
    std::size_t end = begin + (std::ranges::count(kPairs, source.substr(begin, 2)) != 0 ? 2 : 1);
    while (end < source.size() && (source[end] & 0xc0) == 0x80) // The rest of a UTF-8 character.
        ++end;
    const std::string text(source.substr(begin, end - begin));
    for (const auto& [wrong, right] : kFromC)
        if (text == wrong)
            return {
                Token::Kind::Symbol, text, 0, begin, end, base::concat("write `", right, "` instead of `", wrong, '`')};
    return {Token::Kind::Symbol, text, 0, begin, end};
}

} // namespace

Token scanToken(std::string_view source, std::size_t at) {
    at = source.find_first_not_of(" \t\r\n", at);
    if (at == std::string_view::npos)
        return {Token::Kind::End, "", 0, source.size(), source.size()};
    if (source[at] == '"' || source[at] == '\'')
        return readString(source, at);
    return isWordLetter(source[at]) ? readWord(source, at) : readSymbol(source, at);
}

Token readToken(std::string_view source, std::size_t at) {
    Token token = scanToken(source, at);
    if (!token.mistake.empty())
        throw SyntaxError{token.mistake, token.begin, token.end};
    return token;
}

std::optional<std::int64_t> parseInteger(std::string_view text) {
    const bool negative = text.starts_with('-');
    text.remove_prefix(negative ? 1 : 0);
    const bool isHex = text.starts_with("0x") || text.starts_with("0X");
    text.remove_prefix(isHex ? 2 : 0);
    std::uint64_t bits = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), bits, isHex ? 16 : 10);
    if (error != std::errc() || end != text.data() + text.size() || (!isHex && bits > INT64_MAX))
        return std::nullopt;
    return static_cast<std::int64_t>(negative ? 0 - bits : bits);
}

bool continuesName(char letter) {
    return isWordLetter(letter) || letter == '.';
}

bool isIdentifier(std::string_view text) {
    return !text.empty() && !isDigit(text.front()) && std::ranges::all_of(text, isWordLetter);
}

} // namespace dpucheck::rules
