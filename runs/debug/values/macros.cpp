#include "debug/values/macros.h"

#include "base/text.h"

namespace dpucheck::debug {
namespace {

constexpr std::size_t kLongestExpansion = 20'000, kDeepestMacro = 64;

/// A word, a number, a character or a single sign.
std::string_view takeToken(std::string_view& text) {
    std::size_t size = std::ranges::find_if_not(text, adapters::isWordByte) - text.begin();
    if (text.starts_with('\''))
        size = std::min(text.find('\'', text.starts_with("'\\") ? 3 : 2), text.size() - 1) + 1;
    const std::string_view token = text.substr(0, std::max<std::size_t>(size, 1));
    text.remove_prefix(token.size());
    return token;
}

/// Nothing unless the text starts with a whole list.
std::optional<std::vector<std::string>> takeArguments(std::string_view& text) {
    std::string_view rest = text.substr(std::min(text.find_first_not_of(' '), text.size()));
    if (rest.empty() || takeToken(rest) != "(")
        return std::nullopt;
    std::vector<std::string> arguments(1);
    for (int depth = 0; !rest.empty();) {
        const std::string_view token = takeToken(rest);
        depth += token == "(" ? 1 : token == ")" ? -1 : 0;
        if (depth < 0) {
            text = rest;
            return arguments;
        }
        if (token == "," && depth == 0)
            arguments.emplace_back();
        else
            arguments.back() += token;
    }
    return std::nullopt;
}

template <typename Visit>
void forEachVariable(const engine::Program& program, Visit visit) {
    std::ranges::for_each(program.globals, visit);
    for (const engine::Function& function : program.functions)
        std::ranges::for_each(function.locals, visit);
}

} // namespace

Macros::Macros(const check::Executable& executable) : executable_(executable), units_(executable.sources.units()) {
    for (const auto& [recorded, unit] : units_)
        for (const adapters::Definitions::OfMacro& macro : adapters::definitionsIn(*unit.file).macros)
            definitions_[macro.name].push_back({macro, &unit});
    // The executable knows better, and a variable of that name was out of the macro's reach.
    forEachVariable(*executable.program, [&](const engine::Variable& variable) { definitions_.erase(variable.name); });
    std::erase_if(definitions_, [&](const auto& entry) { return executable.program->constantNamed(entry.first); });
}

const adapters::SourceFile::Macro* Macros::known(std::string_view name) const {
    const auto found = definitions_.find(name);
    if (found == definitions_.end())
        return nullptr;
    const std::vector<Definition>& all = found->second;
    const Definition& first = all.front();
    const bool agree = std::ranges::all_of(all, [&](const Definition& one) {
        return !one.isDefault && one.macro.body == first.macro.body && one.macro.parameters == first.macro.parameters;
    });
    const bool isSure = all.size() > 1 || !(first.isConditional || first.unit->isConditional);
    return agree && isSure ? &first.macro : nullptr;
}

std::string Macros::expand(std::string_view text) const {
    std::vector<std::string_view> open;
    std::size_t budget = kLongestExpansion;
    return withClearCasts(expand(text, open, budget));
}

// The parser knows no names, so it can only guess whether `(x) - 1` is a cast.
std::string Macros::withClearCasts(std::string_view text) const {
    const engine::Program& program = *executable_.program;
    std::string result;
    for (bool followsWord = false; !text.empty();) {
        std::string_view rest = text;
        const std::optional<std::vector<std::string>> list =
            !followsWord && text.starts_with('(') ? takeArguments(rest) : std::nullopt;
        std::string name = list && list->size() == 1 ? list->front() : "";
        name.erase(name.find_last_not_of(' ') + 1).erase(0, name.find_first_not_of(' '));
        bool isType = false, isValue = false;
        if (!name.empty() && std::ranges::all_of(name, adapters::isWordByte)) {
            isType = std::ranges::count(program.types, name, &engine::Type::name) != 0 || typeBehind(name);
            isValue = program.constantNamed(name).has_value();
            forEachVariable(program, [&](const engine::Variable& variable) { isValue |= variable.name == name; });
        }
        if (isType != isValue) {
            result += isType ? "(const " + name + ')' : ' ' + name + ' ';
            text = rest;
            followsWord = isValue;
            continue;
        }
        const std::string_view token = takeToken(text);
        followsWord = token == " " ? followsWord : adapters::isWordByte(token.front());
        result += token;
    }
    return result;
}

std::string Macros::expand(std::string_view text, std::vector<std::string_view>& open, std::size_t& budget) const {
    if (text.size() > budget || open.size() > kDeepestMacro)
        throw base::Error("its macros expand to too much");
    budget -= text.size();
    std::string result;
    while (!text.empty()) {
        const std::string_view token = takeToken(text);
        const adapters::SourceFile::Macro* macro = std::ranges::count(open, token) == 0 ? known(token) : nullptr;
        std::optional<std::vector<std::string>> arguments = std::vector<std::string>();
        if (macro && !macro->parameters.empty())
            arguments = takeArguments(text);
        if (!macro || !arguments) {
            result += token == "\\" ? " " : token;
            continue;
        }
        const std::vector<std::string_view> parameters = adapters::wordsOf(macro->parameters);
        if (!parameters.empty() && parameters.size() != arguments->size())
            throw base::Error(base::concat('`', token, "` takes ", base::counted(std::ssize(parameters), "argument")));
        std::string body;
        for (std::string_view rest = macro->body; !rest.empty();) {
            const std::string_view part = takeToken(rest);
            const std::size_t index = std::ranges::find(parameters, part) - parameters.begin();
            body += index < parameters.size() ? expand((*arguments)[index], open, budget) : std::string(part);
        }
        open.push_back(token);
        result += base::concat(' ', expand(body, open, budget), ' ');
        open.pop_back();
    }
    return result;
}

std::string Macros::doubtAbout(std::string_view name) const {
    const auto found = definitions_.find(name);
    if (found == definitions_.end() || known(name))
        return "";
    constexpr std::size_t kMostShown = 3;
    std::string text = base::concat("the macro `", name, "` depends on how the program was built: ");
    for (std::size_t index = 0; index < std::min(found->second.size(), kMostShown); ++index) {
        const Definition& one = found->second[index];
        text += base::concat(index == 0 ? "it may be `" : ", or `", one.macro.body, "` (", one.unit->name, ':',
                             one.line, ')');
    }
    return text + ", or what `-D` made it";
}

const engine::Type* Macros::typeBehind(std::string_view name) const {
    if (!definitions_.contains(name))
        return nullptr;
    std::vector<const engine::Type*> types;
    forEachVariable(*executable_.program, [&](const engine::Variable& variable) {
        std::string_view line = variable.type ? executable_.sources.lineAt(variable.declared) : "";
        // It looks for `NAME **variable`, with nothing before it that would change the type.
        std::string_view before, last;
        for (int stars = 0; !line.empty();) {
            const std::string_view token = takeToken(line);
            if (token == "*") {
                ++stars;
            } else if (token == variable.name && last == name && !before.ends_with("signed") && before != "long") {
                const engine::Type* type =
                    line.starts_with('[') ? engine::innermostElement(variable.type) : variable.type;
                for (; stars > 0 && type; --stars)
                    type = type->plain().target;
                if (type && type->kind != engine::Type::Kind::Pointer && type->size != 0)
                    types.push_back(type);
                return;
            } else if (token != " " && token != "\t") {
                before = std::exchange(last, token);
                stars = 0;
            }
        }
    });
    const auto isLikeFirst = [&](const engine::Type* type) {
        return type->kind == types.front()->kind && type->size == types.front()->size;
    };
    return !types.empty() && std::ranges::all_of(types, isLikeFirst) ? types.front() : nullptr;
}

} // namespace dpucheck::debug
