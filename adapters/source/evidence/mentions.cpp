#include "adapters/source/evidence/mentions.h"

#include <set>

namespace dpucheck::adapters {
namespace {

using Names = std::vector<std::string_view>;

Names namesIn(const SourceFile& file, const Node& top, bool withBodies) {
    const bool isSimple = top.type != "compound_statement";
    Names names;
    walk(top, [&](const Node& node) {
        // Without the headers, `(a) - b` may be read as a cast.
        if (node.type == "identifier" || node.isIn("type_descriptor", "type"))
            if (node.children.empty() && node.type != "primitive_type")
                names.push_back(file.code(node.extent));
        return node.type != "sizeof_expression" && (withBodies || !isBody(node) || (&node == &top && isSimple));
    });
    return names;
}

Names accessNames(const SourceFile& file, const Node& expression, Focus focus) {
    // A call that the source does not spell copies a structure, and is given both sides.
    if (focus == Focus::Call && expression.type != "call_expression" &&
        (expression.isIn("assignment_expression") || expression.isIn("init_declarator"))) {
        Names names;
        for (const Node* side : expression.parent->children) {
            const Node* root = rootOf(*side);
            const Names more = namesIn(file, root ? *root : *side, true);
            names.insert(names.end(), more.begin(), more.end());
        }
        return names;
    }
    const Node* root = rootOf(expression);
    return namesIn(file, root ? *root : expression, true);
}

} // namespace

std::vector<std::string> withMacros(const SourceFile& file, Names open) {
    std::set<std::string_view> names;
    while (!open.empty()) {
        const std::string_view name = open.back();
        open.pop_back();
        if (names.insert(name).second)
            if (const Names* body = file.macro(name))
                open.insert(open.end(), body->begin(), body->end());
    }
    return {names.begin(), names.end()};
}

const Node* tokenNear(const SourceFile& file, SourceFile::Position position) {
    if (const Node* token = file.tokenAt(position))
        return token;
    const Extent line = file.codeOfLine(position.line);
    for (std::size_t at = line.begin; at < line.end; ++at)
        if (const Node* token = file.tokenAt(at))
            return token;
    return nullptr;
}

std::shared_ptr<const engine::Mentions> MentionReader::at(const SourceFile& file, SourceFile::Position position,
                                                          Focus focus, bool isOwn) {
    std::shared_ptr<const engine::Mentions>& known = known_[{&file, position.line, position.column, focus, isOwn}];
    if (known)
        return known;
    engine::Mentions mentions;
    const Node* token = file.tokenAt(position);
    if (const Node* expression = token ? expressionAt(*token, focus) : nullptr) {
        mentions.access = withMacros(file, accessNames(file, *expression, focus));
        mentions.statement = withMacros(file, namesIn(file, statementOf(*expression), false));
    } else if (token && statementOf(*token).parent && !statementOf(*token).broken) {
        mentions.statement = withMacros(file, namesIn(file, statementOf(*token), false));
    } else {
        mentions.statement = withMacros(file, wordsOf(file.code(file.line(position.line))));
    }
    const Node* near = tokenNear(file, position);
    const Node* function = near ? functionOf(*near) : nullptr;
    mentions.function = function ? functions_[function] : nullptr;
    if (!mentions.function)
        functions_[function] = mentions.function = std::make_shared<const std::vector<std::string>>(
            function ? withMacros(file, namesIn(file, *function, true)) : mentions.statement);
    if (!isOwn)
        mentions.statement.clear();
    return known = std::make_shared<const engine::Mentions>(std::move(mentions));
}

} // namespace dpucheck::adapters
