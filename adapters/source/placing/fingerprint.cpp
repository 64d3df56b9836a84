#include "adapters/source/placing/fingerprint.h"

#include "adapters/source/syntax/expression.h"
#include "base/text.h"

#include <algorithm>

namespace dpucheck::adapters {
namespace {

constexpr std::string_view kLayout = " \t\r\n\f\v\\";
constexpr std::uint64_t kFnvBasis = 0xcbf29ce484222325, kFnvPrime = 0x100000001b3;

/// `code` is the lexed form of `text`. A space is kept only where it parts two words.
void appendTokens(std::string& out, std::string_view text, std::string_view code) {
    bool parted = true;
    for (std::size_t at = 0; at < code.size(); ++at) {
        if (kLayout.find(code[at]) != std::string_view::npos) {
            parted = true;
            continue;
        }
        if (parted && !out.empty() && isWordByte(out.back()) && isWordByte(text[at]))
            out += ' ';
        out += text[at];
        parted = false;
    }
}

/// Of a loop, an `if` or a function, the header alone.
std::string ownTokens(const SourceFile& file, const Node& statement) {
    std::string out;
    for (const Node* part : statement.children)
        if (&statementOf(*part) != part && part->type != "else_clause")
            appendTokens(out, file.text(part->extent), file.code(part->extent));
    return out;
}

std::string_view nameOfFunction(const SourceFile& file, const Node& function) {
    const Node* at = &function;
    while (const Node* inner = at->child("declarator"))
        at = inner;
    return at->type == "identifier" ? file.text(at->extent) : "";
}

/// The first word counts, so that a whole line such as `} else if (x) {` stands for its own statement.
const Node* statementAt(const SourceFile& file, Extent extent) {
    for (const std::string_view word : wordsOf(file.code(extent)))
        if (const Node* token = word == "else" ? nullptr : file.tokenAt(word.data() - file.code().data()))
            return &statementOf(*token);
    const Node* token = file.tokenAt(extent.begin);
    return token ? &statementOf(*token) : nullptr;
}

std::string fingerprintOfLine(const rules::Finding& finding, const SourceFile& file) {
    const auto tokensOfLine = [&](std::uint32_t number) {
        std::string out;
        appendTokens(out, file.text(file.line(number)), file.code(file.line(number)));
        return out;
    };
    const std::string tokens = tokensOfLine(finding.location.line);
    std::size_t ordinal = 0;
    for (std::uint32_t number = 1; number < finding.location.line; ++number)
        ordinal += tokensOfLine(number) == tokens ? 1 : 0;
    return digestOf({finding.rule, finding.location.file, tokens, base::concat(ordinal)});
}

} // namespace

std::string tokensOf(std::string_view text) {
    std::string out;
    appendTokens(out, text, lex(text).code);
    return out;
}

std::string fingerprintOf(const rules::Finding& finding, const SourceFile& file, Extent extent) {
    const Node* statement = statementAt(file, extent);
    if (!statement || !statement->parent) // It did not parse.
        return fingerprintOfLine(finding, file);
    const Node* function = functionOf(*statement);
    const std::string tokens = ownTokens(file, *statement);
    std::size_t ordinal = 0;
    walk(function ? *function : file.syntaxAt(extent.begin).root(), [&](const Node& node) {
        if (node.extent.begin >= statement->extent.begin)
            return false;
        if (node.type == statement->type && ownTokens(file, node) == tokens)
            ++ordinal;
        return function || node.type != "function_definition";
    });
    return digestOf({finding.rule, finding.location.file, function ? nameOfFunction(file, *function) : "", tokens,
                     base::concat(ordinal)});
}

std::string fingerprintOf(const rules::Finding& finding) {
    const rules::Location& at = finding.location;
    if (finding.stack.empty())
        return digestOf({finding.rule, at.file, base::concat(at.line), finding.subject.object});
    const rules::Finding::Frame& frame = finding.stack.front();
    return digestOf({finding.rule, at.file, frame.function,
                     at.line != 0 ? base::concat(at.line, ':', at.column) : base::hex(frame.address)});
}

std::string objectOf(const rules::Hit& hit) {
    const rules::Subject& subject = hit.subject;
    if (!hit.program || subject.space != "wram")
        return subject.object;
    const auto holds = [&](const engine::Program::Stack& stack) {
        return subject.address >= stack.base && subject.address - stack.base < stack.size;
    };
    if (subject.object.empty())
        return std::string(std::ranges::any_of(hit.program->stacks, holds) ? kOnStack : "");
    const auto declares = [&](const engine::Function& function) {
        return std::ranges::count(function.locals, subject.object, &engine::Local::name) != 0;
    };
    const bool isLocal =
        !hit.program->findGlobal(subject.object) && std::ranges::any_of(hit.program->functions, declares);
    return isLocal ? base::concat(subject.object, ' ', kOnStack) : subject.object;
}

std::string digestOf(std::initializer_list<std::string_view> parts) {
    std::uint64_t hash = kFnvBasis;
    for (const std::string_view part : parts)
        for (const char byte : base::concat(part.size(), ':', part))
            hash = (hash ^ static_cast<unsigned char>(byte)) * kFnvPrime;
    return base::hex(hash, 16).substr(2);
}

} // namespace dpucheck::adapters
