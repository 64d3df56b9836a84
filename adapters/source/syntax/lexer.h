#pragma once

// What can be known of C text without parsing it. Every function keeps each byte at its offset.

#include <string>
#include <string_view>
#include <vector>

namespace dpucheck::adapters {

/// The bytes [begin, end) of a file.
struct Extent {
    std::size_t begin = 0;
    std::size_t end = 0;

    bool empty() const { return end <= begin; }
};

struct Lexed {
    /// The text with spaces for comments and a byte order mark, dots inside literals, and `\n` ending each line.
    std::string code;
    std::vector<Extent> comments;
};

Lexed lex(std::string_view text);

bool isWordByte(char byte);

/// The identifiers and keywords of some lexed code, as views of it.
std::vector<std::string_view> wordsOf(std::string_view code);

/// Whether a word is one of the SDK's attribute macros, such as `__host`.
bool isQualifier(std::string_view word);

/// By convention: it has a capital and no small letter.
bool looksLikeMacro(std::string_view word);

/// Lexed code without what the grammar cannot read: qualifiers, pragmas and bytes outside ASCII.
std::string forParser(std::string code);

/// The same without `#if` and its kin, so that a statement that they split is whole again.
std::string withoutConditionals(std::string code);

} // namespace dpucheck::adapters
