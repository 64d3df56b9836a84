#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace dpucheck::rules {

struct Token {
    enum class Kind : std::uint8_t { End, Number, String, Name, Symbol };

    Kind kind = Kind::End;
    std::string text; ///< Of a string: without its quotes and escapes.
    std::int64_t number = 0;
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string mistake; ///< Why the language does not allow it, if it does not.
};

/// A mistake after which the rest of an expression cannot be read.
struct SyntaxError {
    std::string message;
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// The first token of an expression at or after `at`, even a mistaken one, as in text that is being typed.
Token scanToken(std::string_view source, std::size_t at);

/// The same, but throws SyntaxError for a mistaken token.
Token readToken(std::string_view source, std::size_t at);

/// Decimal or `0x` hexadecimal, perhaps negative.
std::optional<std::int64_t> parseInteger(std::string_view text);

/// Whether a name may go on with this letter.
bool continuesName(char letter);

/// Whether a macro or list may be called this.
bool isIdentifier(std::string_view text);

} // namespace dpucheck::rules
