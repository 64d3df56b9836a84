#include "adapters/source/evidence/control.h"

#include "adapters/source/evidence/mentions.h"
#include "adapters/source/evidence/paths.h"
#include "adapters/source/syntax/expression.h"

namespace dpucheck::adapters {
namespace {

bool isLoop(const Node& node) {
    return node.type == "while_statement" || node.type == "do_statement" || node.type == "for_statement";
}

bool isRightOfLogic(const Node& node) {
    const std::string_view sign = node.isIn("binary_expression", "right") ? node.parent->child("operator")->type : "";
    return sign == "&&" || sign == "||";
}

/// An `if` with no `else`, that leaves the block.
bool isExit(const Node& node) {
    const Node* last = node.type == "if_statement" && !node.child("alternative") ? node.child("consequence") : nullptr;
    if (last && last->type == "compound_statement" && last->children.size() > 2)
        last = last->children[last->children.size() - 2];
    return last && (last->type == "continue_statement" || last->type == "break_statement" ||
                    last->type == "return_statement" || last->type == "goto_statement");
}

/// Whether its value goes into a condition, or is returned to be tested.
bool isInTest(const Node& expression) {
    for (const Node* node = &expression; node->parent && !node->type.ends_with("_statement"); node = node->parent)
        if (node->role == "condition" || node->isIn("return_statement") || isRightOfLogic(*node))
            return true;
    return false;
}

/// Also by way of a local that it is assigned to.
bool reachesTest(const SourceFile& file, const Node& expression, unsigned hops = 0) {
    constexpr unsigned kMostHops = 2;
    if (isInTest(expression))
        return true;
    const Node* node = &expression;
    while (node->parent && !node->isIn("assignment_expression", "right") && !node->isIn("init_declarator", "value"))
        node = node->parent;
    const Node* local = !node->parent ? nullptr : nameInDeclarator(*node->parent->children.front());
    const Node* function = functionOf(expression);
    if (!local || !function || hops == kMostHops || !declaratorOf(file, *local))
        return false;
    bool found = false;
    walk(*function, [&](const Node& use) {
        if (use.type == "identifier" && file.code(use.extent) == file.code(local->extent) &&
            !use.isIn("return_statement"))
            found = found || reachesTest(file, use, hops + 1);
        return !found;
    });
    return found;
}

/// Whether a `for` loop moves on to other bytes each time, and no loop around it comes back to them.
bool isScan(const SourceFile& file, const Node& access) {
    bool moves = false;
    for (const Node* node = &access; node->parent; node = node->parent) {
        if (!isLoop(*node->parent))
            continue;
        const Node* update = node->parent->child("update");
        if (!update)
            return false;
        const std::set<std::string_view> counters = namesChangedIn(file, *update);
        moves = moves || std::ranges::any_of(wordsOf(file.code(access.extent)),
                                             [&](std::string_view word) { return counters.contains(word); });
    }
    return moves;
}

/// The loop whose condition it is in, if any.
const Node* loopTesting(const Node& expression) {
    const Node& statement = statementOf(expression);
    return isLoop(statement) && isInTest(expression) ? &statement : nullptr;
}

/// As in `while (!flag) BARRIER();`, where the compiler must load the flag again.
bool isFencedSpin(const SourceFile& file, const Node& access, const engine::Program& program) {
    const Node* loop = loopTesting(access);
    const Node* body = loop && !loop->child("update") ? loop->child("body") : nullptr;
    if (body && body->type == "compound_statement" && body->children.size() == 3)
        body = body->children[1];
    const Node* act = body && body->type == "expression_statement" ? body->children.front() : nullptr;
    if (act && act->type == "call_expression")
        return act->child("arguments")->children.size() == 2 &&
               !program.findFunction(file.code(act->child("function")->extent));
    return act && act->type == "gnu_asm_expression";
}

bool saysVolatile(const SourceFile& file, Extent extent) {
    return std::ranges::any_of(withMacros(file, wordsOf(file.code(extent))), [](std::string_view word) {
        return word == "volatile" || word == "_Atomic" || word.starts_with("__atomic_") || word.starts_with("atomic_");
    });
}

bool namesVolatileMember(const engine::Program& program, std::string_view name) {
    return std::ranges::any_of(program.types, [&](const engine::Type& type) {
        return std::ranges::any_of(type.members, [&](const engine::Type::Member& member) {
            return member.name == name && member.type->isVolatile;
        });
    });
}

} // namespace

Reach reachOf(const FunctionNames& names, const Node& node, std::size_t from) {
    Reach reach;
    const auto require = [&](const Node* condition, bool holds, bool isPassed) {
        const FunctionNames::Values values = condition ? names.valuesOf(*condition) : FunctionNames::Values();
        for (unsigned tasklet = 0; tasklet < values.size(); ++tasklet) {
            const std::optional<std::int64_t>& value = values[tasklet];
            if (value ? (*value != 0) != holds : !isPassed) {
                reach.always &= ~(1U << tasklet);
                reach.never |= value ? 1U << tasklet : 0;
            }
        }
    };
    for (const Node* at = &node; at->parent && at->type != "function_definition"; at = at->parent) {
        const bool isPassed = from >= at->extent.begin && from < at->extent.end;
        if (at->role == "consequence" || (at->role == "alternative" && !at->parent->type.starts_with("preproc_")))
            require(at->parent->child("condition"), at->role == "consequence", isPassed);
        else if (isRightOfLogic(*at))
            require(at->parent->child("left"), at->parent->child("operator")->type == "&&", isPassed);
        else if (at->type == "case_statement")
            require(nullptr, true, isPassed);
        if (at->isIn("compound_statement"))
            for (const Node* earlier : at->parent->children)
                if (earlier->extent.end <= at->extent.begin && isExit(*earlier) && from < earlier->extent.end)
                    require(earlier->child("condition"), false, false);
    }
    return reach;
}

engine::Sharing sharingOf(const FunctionNames& names, const Node& access, dpu::Pc pc) {
    const SourceFile& file = names.file();
    engine::Sharing sharing{saysVolatile(file, access.extent) || isFencedSpin(file, access, names.program()),
                            reachesTest(file, access) && !isScan(file, access)};
    const Node* root = rootOf(access);
    if (const std::optional<engine::AccessPath> path = pathOf(names, access, pc))
        sharing.isVolatile |= path->isVolatile;
    else if (const Node* field = access.child("field"))
        sharing.isVolatile |= namesVolatileMember(names.program(), file.code(field->extent));
    else if (const Node* declarator = root ? declaratorOf(file, *root) : nullptr)
        sharing.isVolatile |= saysVolatile(file, file.line(file.positionOf(declarator->extent.begin).line));
    // A macro may have the whole loop in it, and one from a header may be a `READ_ONCE`.
    if (const Node* macro = access.type == "call_expression" ? access.child("function") : nullptr) {
        const std::vector<std::string> words = withMacros(file, {file.code(macro->extent)});
        const bool isUnknown = !file.macro(file.code(macro->extent));
        const Node* loop = loopTesting(access);
        sharing.isVolatile |= isUnknown && (access.isIn("expression_statement") || (loop && !loop->child("update")));
        sharing.isTested |=
            (isUnknown && access.isIn("expression_statement")) || std::ranges::count(words, "while") != 0;
    }
    return sharing;
}

} // namespace dpucheck::adapters
