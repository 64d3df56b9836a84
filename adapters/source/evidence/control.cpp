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

/// Whether the innermost loop around it has a statement that may be a compiler fence: assembly, or a macro that is
/// given nothing.
bool isInFencedLoop(const FunctionNames& names, const Node& access) {
    const Node* loop = &access;
    while (loop && !isLoop(*loop))
        loop = loop->parent;
    bool found = false;
    if (loop)
        walk(*loop, [&](const Node& node) {
            const Node* callee = node.isIn("expression_statement") ? node.child("function") : nullptr;
            found = found || node.type == "gnu_asm_expression" ||
                    (callee && node.child("arguments")->children.size() == 2 &&
                     !names.program().findFunction(names.file().code(callee->extent)));
            return !found;
        });
    return found;
}

bool saysVolatile(const SourceFile& file, Extent extent) {
    return std::ranges::any_of(withMacros(file, wordsOf(file.code(extent))), [](std::string_view word) {
        return word == "volatile" || word == "_Atomic" || word.starts_with("__atomic_") || word.starts_with("atomic_");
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

engine::Volatility volatilityOf(const FunctionNames& names, const Node& access, dpu::Pc pc) {
    using enum engine::Volatility;
    const SourceFile& file = names.file();
    bool isDeclared = saysVolatile(file, access.extent);
    const Node* root = rootOf(access);
    if (const std::optional<engine::AccessPath> path = pathOf(names, access, pc))
        isDeclared |= path->isVolatile;
    else if (const Node* field = access.child("field"))
        isDeclared |= names.program().hasVolatileMember(file.code(field->extent));
    else if (const Node* declarator = root ? declaratorOf(file, *root) : nullptr)
        isDeclared |= saysVolatile(file, file.line(file.positionOf(declarator->extent.begin).line));
    // A macro from a header may be a `READ_ONCE`, or a `WRITE_ONCE`.
    const Node* macro = access.child("function");
    if (!isDeclared && macro && !file.macro(file.code(macro->extent)))
        return access.isIn("expression_statement") ? Declared : Unknown;
    return isDeclared ? Declared : isInFencedLoop(names, access) ? Fenced : None;
}

} // namespace dpucheck::adapters
