#include "adapters/source/syntax/directives.h"

#include <algorithm>

namespace dpucheck::adapters {

std::vector<Directive> directivesIn(const SourceFile& file) {
    std::vector<Directive> directives;
    for (std::uint32_t number = 1; number <= file.lineCount(); ++number) {
        Directive directive{number, file.codeOfLine(number)};
        if (!file.code(directive.extent).starts_with('#'))
            continue;
        while (file.code(directive.extent).ends_with('\\') && number < file.lineCount())
            directive.extent.end = file.codeOfLine(++number).end;
        directive.words = wordsOf(file.code(directive.extent));
        if (!directive.words.empty())
            directives.push_back(std::move(directive));
    }
    return directives;
}

SourceFile::Macro macroOf(const SourceFile& file, const Directive& definition) {
    const std::string_view name = definition.words.at(1);
    const std::size_t nameEnd = name.data() + name.size() - file.code().data();
    const std::string_view rest = file.code({nameEnd, definition.extent.end});
    const std::string_view list = rest.substr(0, rest.starts_with('(') ? rest.find(')') + 1 : 0);
    return {list, rest.substr(std::min(rest.find_first_not_of(" \t\r\n", list.size()), rest.size()))};
}

Definitions definitionsIn(const SourceFile& file) {
    const std::vector<Directive> directives = directivesIn(file);
    Definitions found;
    std::vector<std::vector<std::string_view>> conditions; // The words that each open one has tested.
    std::size_t guards = 0;
    for (const Directive& directive : directives) {
        const std::vector<std::string_view>& words = directive.words;
        const bool isConditional = conditions.size() > guards;
        if (words[0].starts_with("if")) {
            const Directive* next = &directive != &directives.back() ? &directive + 1 : nullptr;
            if (conditions.empty() && next && next->words.size() == 2 && next->words[0] == "define" &&
                next->words[1] == words.back() && macroOf(file, *next).body.empty())
                guards = 1;
            conditions.push_back(words);
        } else if (words[0].starts_with("el") && !conditions.empty()) {
            guards = conditions.size() == 1 ? 0 : guards;
            conditions.back().insert(conditions.back().end(), words.begin(), words.end());
        } else if (words[0] == "endif" && !conditions.empty()) {
            conditions.pop_back();
            guards = conditions.empty() ? 0 : guards;
        } else if (words[0] == "include") {
            const std::string_view text = file.text(directive.extent);
            if (const std::size_t open = text.find('"'), close = text.rfind('"'); open != close)
                found.includes.push_back({text.substr(open + 1, close - open - 1), isConditional});
        } else if ((words[0] == "define" || words[0] == "undef") && words.size() > 1) {
            const bool isDefault = std::ranges::any_of(
                conditions, [&](const auto& tested) { return std::ranges::count(tested, words[1]) != 0; });
            found.macros.push_back(
                {words[1], macroOf(file, directive), directive.line, isConditional, isDefault || words[0] == "undef"});
        }
    }
    return found;
}

} // namespace dpucheck::adapters
