#include "adapters/source/files/fit.h"

#include "adapters/source/evidence/names.h"
#include "base/glob.h"
#include "base/text.h"

#include <algorithm>
#include <set>

namespace dpucheck::adapters {
namespace {

using Declarations = std::set<std::pair<std::uint32_t, std::string_view>>;

bool isIn(const engine::SourcePoint& point, const engine::Program& program, const std::string& recorded) {
    return point.line != 0 && point.file < program.files.size() && program.files[point.file] == recorded;
}

Declarations declarationsIn(const engine::Program& program, const std::string& recorded) {
    Declarations declarations;
    const auto add = [&](const auto& item) {
        // The compiler makes up names such as `__vla_expr0` and `main.buffer`.
        if (isIn(item.declared, program, recorded) && !item.name.empty() && !item.name.starts_with("__") &&
            std::ranges::all_of(item.name, isWordByte))
            declarations.emplace(item.declared.line, item.name);
    };
    std::ranges::for_each(program.globals, add);
    for (const engine::Function& function : program.functions) {
        add(function);
        std::ranges::for_each(function.locals, add);
    }
    return declarations;
}

/// Whether a macro on the line could declare a name that the line does not spell.
bool mayHideNames(const SourceFile& file, std::string_view line, const engine::Program& program) {
    static const std::set<std::string_view> kKeywords = {"if", "for", "while", "switch", "return", "sizeof"};
    return std::ranges::any_of(wordsOf(line), [&](std::string_view word) {
        if (const auto* body = file.macro(word))
            return !body->empty();
        if (isQualifier(word) || kKeywords.contains(word) || program.findFunction(word))
            return false;
        const std::size_t next = line.find_first_not_of(" \t", word.data() + word.size() - line.data());
        return looksLikeMacro(word) || (next != std::string_view::npos && line[next] == '(');
    });
}

bool mayDeclare(const SourceFile& file, std::uint32_t number, std::string_view name, const engine::Program& program) {
    const std::string_view line = file.code(file.line(number));
    return std::ranges::count(wordsOf(line), name) != 0 || mayHideNames(file, line, program);
}

bool hasCodeAt(const SourceFile& file, const engine::SourcePoint& point) {
    if (file.codeOfLine(point.line).empty())
        return false;
    const Extent line = file.line(point.line);
    // An edited comment may have moved the code that follows it.
    if (point.column == 0 || file.text(line).find("*/") != std::string_view::npos)
        return true;
    const std::string_view code = file.code(line);
    const std::size_t at = point.column - 1;
    return at < code.size() && code[at] != ' ' && code[at] != '\t' &&
           (at == 0 || !isWordByte(code[at]) || !isWordByte(code[at - 1]));
}

std::string misplacedCode(const SourceFile& file, const engine::Program& program, const std::string& recorded,
                          const Lines& excused) {
    for (const engine::Slot& slot : program.code)
        for (const engine::Scope& scope : slot.scopes)
            if (!scope.runtime && isIn(scope.at, program, recorded) && !hasCodeAt(file, scope.at) &&
                !excused.contains(scope.at.line))
                return base::concat("the code of line ", scope.at.line, " has moved");
    return {};
}

/// How the definition of a structure differs from what was compiled; empty if it does not, or that is in doubt.
std::string changeOfRecord(const SourceFile& file, const engine::Type& record, const engine::Program& program) {
    const Node* list = nullptr;
    for (const engine::Type::Member& member : record.members) {
        const Extent line = file.line(member.declared.line);
        const std::vector<std::string_view> words = wordsOf(file.code(line));
        const auto word = std::ranges::find(words, member.name);
        if (member.name.empty() || member.declared.file != record.members.front().declared.file ||
            (word == words.end() && mayHideNames(file, file.code(line), program)))
            return {};
        if (word == words.end())
            return base::concat('`', member.name, "` is no longer declared on line ", member.declared.line);
        const Node* field = file.tokenAt(word->data() - file.code().data());
        if (!field || field->type != "field_identifier" || std::ranges::count(words, member.name) > 1)
            return {};
        while (field->parent && field->type != "field_declaration")
            field = field->parent;
        list = field->parent;
        const Node* type = field->child("type");
        const std::string_view spelt = type ? file.code(type->extent) : "";
        const std::string& compiled = engine::innermostElement(member.type)->name;
        const auto isSized = [](std::string_view name) { return base::matchesGlob("*int[0-9]*_t", std::string(name)); };
        if (isSized(spelt) && isSized(compiled) && spelt != compiled)
            return base::concat('`', member.name, "` was compiled as `", compiled, '`');
    }
    for (const Node* field : list && !list->broken ? list->children : std::vector<const Node*>())
        for (const Node* declarator : field->children)
            if (const Node* name = declarator->role == "declarator" ? nameInDeclarator(*declarator) : nullptr;
                name && !name->extent.empty() && !looksLikeMacro(file.code(name->extent)) &&
                engine::membersNamed(record, file.code(name->extent)).empty())
                return base::concat("the member `", file.code(name->extent), "` was not compiled");
    return {};
}

/// What the debug information says of one line.
struct LineClues {
    std::set<std::uint32_t> columns;
    std::vector<std::string_view> names;
};

std::map<std::uint32_t, LineClues> cluesOn(const engine::Program& program, const std::string& recorded) {
    std::map<std::uint32_t, LineClues> clues;
    for (const auto& [line, name] : declarationsIn(program, recorded))
        clues[line].names.push_back(name);
    for (const engine::Slot& slot : program.code)
        for (const engine::Scope& scope : slot.scopes)
            if (!scope.runtime && isIn(scope.at, program, recorded))
                clues[scope.at.line].columns.insert(scope.at.column);
    return clues;
}

/// For each line with clues, by how many it has moved up: the least that all clues allow, or the most. Empty if they
/// allow none. A later line has moved at least as far, but not past an earlier one. A line whose columns fit
/// nowhere is added to `changed`.
std::vector<std::uint32_t> shiftsOf(const SourceFile& file, const engine::Program& program,
                                    const std::map<std::uint32_t, LineClues>& clues, bool isLeast, Lines& changed) {
    constexpr std::uint32_t kMostDeleted = 200;
    const std::vector<std::pair<std::uint32_t, LineClues>> lines(clues.begin(), clues.end());
    std::vector<std::set<std::uint32_t>> possible{{0}};
    const auto earlierOnes = [&](std::size_t index, std::uint32_t shift) {
        const std::uint32_t gap = lines[index].first - (index == 0 ? 0 : lines[index - 1].first) - 1;
        return std::pair(possible[index].lower_bound(shift - std::min(shift, gap)), possible[index].upper_bound(shift));
    };
    const auto fitting = [&](std::size_t index, const std::set<std::uint32_t>& columns) {
        std::set<std::uint32_t> shifts;
        for (std::uint32_t shift = 0; shift <= kMostDeleted; ++shift) {
            const std::uint32_t now = lines[index].first - shift;
            const auto hasCode = [&](std::uint32_t column) { return hasCodeAt(file, {0, now, column}); };
            const auto declares = [&](std::string_view name) { return mayDeclare(file, now, name, program); };
            if (const auto [first, last] = earlierOnes(index, shift);
                first != last && std::ranges::all_of(columns, hasCode) &&
                std::ranges::all_of(lines[index].second.names, declares))
                shifts.insert(shift);
        }
        return shifts;
    };
    for (std::size_t index = 0; index < lines.size(); ++index) {
        std::set<std::uint32_t> shifts = fitting(index, lines[index].second.columns);
        if (shifts.empty()) {
            changed.insert(lines[index].first);
            shifts = fitting(index, {0});
        }
        possible.push_back(std::move(shifts));
    }
    std::vector<std::uint32_t> shifts(possible.back().empty() ? 0 : lines.size());
    std::pair choices(possible.back().begin(), possible.back().end());
    for (std::size_t index = shifts.size(); index-- != 0; choices = earlierOnes(index, shifts[index]))
        shifts[index] = isLeast ? *choices.first : *std::prev(choices.second);
    return shifts;
}

} // namespace

Realigned withDeletedLines(const SourceFile& file, const engine::Program& program, const std::string& recorded) {
    constexpr std::size_t kLinesForOneChange = 10;
    const std::map<std::uint32_t, LineClues> clues = cluesOn(program, recorded);
    Lines changed;
    const std::vector<std::uint32_t> shifts = shiftsOf(file, program, clues, true, changed);
    const std::vector<std::uint32_t> most = shiftsOf(file, program, clues, false, changed);
    if (shifts.empty() || shifts.back() == 0 || changed.size() * kLinesForOneChange > clues.size())
        return {};
    std::string text = *file.text();
    std::size_t index = 0;
    for (const auto& [line, own] : clues) {
        const std::uint32_t before = index == 0 ? 0 : shifts[index - 1], shift = shifts[index];
        // A line such as `return 0;` has one column, and fits in many places.
        if (shift != most[index] && own.columns.size() + own.names.size() > 1)
            return {};
        text.insert(file.line(line - shift).begin + before, shift - before, '\n');
        ++index;
    }
    auto restored = std::make_shared<const SourceFile>(std::move(text));
    return fitOf(*restored, program, recorded, changed).misfit.empty() ? Realigned{restored, changed} : Realigned{};
}

Fit fitOf(const SourceFile& file, const engine::Program& program, const std::string& recorded, const Lines& excused) {
    Fit fit;
    const Declarations declarations = declarationsIn(program, recorded);
    for (const auto& [number, name] : declarations) {
        if (!mayDeclare(file, number, name, program)) {
            fit.misfit = base::concat('`', name, "` is no longer declared on line ", number);
            break;
        }
    }
    if (fit.misfit.empty())
        fit.misfit = misplacedCode(file, program, recorded, excused);
    for (const engine::Type& type : program.types)
        if (fit.misfit.empty() && type.isUsers && isIn(type.members.front().declared, program, recorded))
            fit.misfit = changeOfRecord(file, type, program);
    if (fit.misfit.empty())
        return fit;

    const std::vector<std::string_view> words = wordsOf(file.code());
    const std::set<std::string_view> vocabulary(words.begin(), words.end());
    const std::size_t present =
        std::ranges::count_if(declarations, [&](const auto& entry) { return vocabulary.contains(entry.second); });
    fit.unrelated = 2 * present < declarations.size();
    return fit;
}

} // namespace dpucheck::adapters
