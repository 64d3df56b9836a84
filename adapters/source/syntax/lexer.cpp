#include "adapters/source/syntax/lexer.h"

#include "dpu/runtime/names.h"

#include <algorithm>
#include <array>

namespace dpucheck::adapters {
namespace {

constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";

using dpu::name::kQualifiers, dpu::name::kTakeArguments;

bool isDigit(char byte) {
    return byte >= '0' && byte <= '9';
}

void fill(std::string& code, std::size_t begin, std::size_t end, char filler = ' ') {
    std::replace_if(
        code.begin() + begin, code.begin() + end, [](char byte) { return byte != '\n'; }, filler);
}

/// The end of the line at `at`, and of those that backslashes join to it.
std::size_t logicalLineEnd(std::string_view code, std::size_t at) {
    for (;; ++at) {
        at = code.find('\n', at);
        if (at == std::string_view::npos)
            return code.size();
        const std::string_view before = code.substr(0, at);
        if (!before.ends_with('\\') && !before.ends_with("\\\r"))
            return at;
    }
}

/// The offset of the closing quote, or of the line's end if there is none.
std::size_t literalEnd(std::string_view code, std::size_t open) {
    std::size_t at = open + 1;
    while (at < code.size() && code[at] != code[open] && code[at] != '\n')
        at += code[at] != '\\' ? 1 : code.substr(at + 1).starts_with("\r\n") ? 3 : 2;
    return std::min(at, code.size());
}

std::size_t argumentsEnd(std::string_view code, std::size_t from) {
    std::size_t at = code.find_first_not_of(" \t", from);
    if (at == std::string_view::npos || code[at] != '(')
        return from;
    for (int depth = 0; at < code.size() && code[at] != ';'; ++at) {
        if (code[at] == '(')
            ++depth;
        else if (code[at] == ')' && --depth == 0)
            return at + 1;
    }
    return from;
}

/// Whether `word` is the keyword in a macro's argument such as `container_of(p, struct job, link)`. The grammar
/// takes the tag alone for a variable.
bool tagsArgument(std::string_view code, std::string_view word) {
    if (word != "struct" && word != "union")
        return false;
    const std::size_t begin = word.data() - code.data();
    const std::size_t before = code.substr(0, begin).find_last_not_of(" \t\r\n");
    std::size_t after = code.find_first_not_of(' ', begin + word.size());
    while (after < code.size() && isWordByte(code[after]))
        ++after;
    return before < code.size() && after < code.size() && (code[before] == ',' || code[before] == '(') &&
           (code[after] == ',' || code[after] == ')');
}

/// Calls `visit(line, name)` for each logical line; `name` is that of its directive, or empty.
template <typename Visit>
void forEachLine(const std::string& code, Visit visit) {
    for (std::size_t begin = 0; begin < code.size();) {
        const std::size_t end = logicalLineEnd(code, begin);
        const std::string_view line = std::string_view(code).substr(begin, end - begin);
        const std::size_t first = line.find_first_not_of(" \t");
        std::string_view name;
        if (first != std::string_view::npos && line[first] == '#')
            if (const auto words = wordsOf(line); !words.empty())
                name = words.front();
        visit(Extent{begin, end}, name);
        begin = end + 1;
    }
}

} // namespace

bool isWordByte(char byte) {
    return isDigit(byte) || (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' ||
           byte == '$' || static_cast<unsigned char>(byte) >= 0x80;
}

bool isQualifier(std::string_view word) {
    return std::ranges::find(kQualifiers, word) != kQualifiers.end();
}

bool looksLikeMacro(std::string_view word) {
    return std::ranges::any_of(word, [](char byte) { return byte >= 'A' && byte <= 'Z'; }) &&
           std::ranges::none_of(word, [](char byte) { return byte >= 'a' && byte <= 'z'; });
}

Lexed lex(std::string_view text) {
    Lexed lexed{std::string(text), {}};
    std::string& code = lexed.code;
    if (text.starts_with(kUtf8Mark))
        fill(code, 0, kUtf8Mark.size());
    for (std::size_t at = 0; at < code.size(); ++at) {
        if (code[at] == '\r' && code[at + 1] != '\n')
            code[at] = '\n';
        else if (code[at] == '\0')
            code[at] = ' ';
    }
    for (std::size_t at = 0; at < code.size();) {
        std::size_t end = at + 1;
        if (code[at] == '/' && (code[at + 1] == '/' || code[at + 1] == '*')) {
            const bool block = code[at + 1] == '*';
            end = block ? std::min(code.find("*/", at + 2), code.size() - 2) + 2 : logicalLineEnd(code, at);
            lexed.comments.push_back({at, end});
            fill(code, at, end);
        } else if (code[at] == '"' || code[at] == '\'') {
            const std::size_t close = literalEnd(code, at);
            // A backslash that joins two lines stays.
            for (std::size_t inner = at + 1; inner < close; ++inner)
                if (code[inner] != '\n' && code[inner] != '\r' && code[inner + 1] != '\n' && code[inner + 1] != '\r')
                    code[inner] = '.';
            end = close + 1;
        }
        at = end;
    }
    return lexed;
}

std::vector<std::string_view> wordsOf(std::string_view code) {
    std::vector<std::string_view> words;
    for (std::size_t at = 0; at < code.size(); ++at) {
        const std::size_t begin = at;
        while (at < code.size() && isWordByte(code[at]))
            ++at;
        if (at > begin && !isDigit(code[begin]))
            words.push_back(code.substr(begin, at - begin));
    }
    return words;
}

std::string forParser(std::string code) {
    std::ranges::replace_if(
        code, [](char byte) { return static_cast<unsigned char>(byte) >= 0x80; }, 'x');
    forEachLine(code, [&](Extent line, std::string_view directive) {
        if (directive == "pragma")
            fill(code, line.begin, line.end);
        if (!directive.empty())
            return;
        for (const std::string_view word : wordsOf(std::string_view(code).substr(line.begin, line.end - line.begin))) {
            if (!isQualifier(word) && !tagsArgument(code, word))
                continue;
            const std::size_t begin = word.data() - code.data();
            const std::size_t end = begin + word.size();
            const bool hasArguments = std::ranges::find(kTakeArguments, word) != kTakeArguments.end();
            fill(code, begin, hasArguments ? argumentsEnd(code, end) : end);
        }
    });
    return code;
}

std::string withoutConditionals(std::string code) {
    forEachLine(code, [&](Extent line, std::string_view directive) {
        if (directive.starts_with("if") || directive.starts_with("el") || directive == "endif")
            fill(code, line.begin, line.end);
    });
    return code;
}

} // namespace dpucheck::adapters
