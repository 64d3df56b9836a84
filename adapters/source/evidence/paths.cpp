#include "adapters/source/evidence/paths.h"

#include "adapters/source/syntax/expression.h"
#include "dpu/runtime/functions.h"

namespace dpucheck::adapters {
namespace {

using engine::AccessPath;

constexpr unsigned kLongestPath = 32;

/// Goes on to an element of an array, or to what a pointer points at.
bool addElement(AccessPath& path, const std::optional<engine::Subscript>& subscript, bool isConstant) {
    const engine::Type* whole = path.type();
    if (whole->kind == engine::Type::Kind::Pointer) {
        path = {.pointer = path.steps.empty() ? path.root : engine::NamedVariable{},
                .throughMember = !path.steps.empty(),
                .top = whole->plain().target};
        whole = nullptr;
    } else if (whole->kind != engine::Type::Kind::Array) {
        return false;
    }
    const engine::Type* element = whole ? whole->element : path.top;
    if (!element || element->size == 0)
        return false;
    path.steps.push_back({whole, element, nullptr, subscript, isConstant});
    path.isVolatile |= element->isVolatile;
    return true;
}

bool addMember(AccessPath& path, std::string_view name) {
    const std::vector<const engine::Type::Member*> members = engine::membersNamed(*path.type(), name);
    for (const engine::Type::Member* member : members) {
        path.steps.push_back({path.type(), member->type, member});
        path.isVolatile |= member->type->isVolatile;
    }
    return !members.empty();
}

std::optional<AccessPath> pathBelow(const FunctionNames& names, const Node& lvalue, dpu::Pc pc, unsigned depth) {
    const Node& node = withoutParentheses(lvalue);
    if (node.type == "identifier") {
        const engine::NamedVariable root = names.variableOf(node, pc);
        const engine::Type* type = root ? root.variable->type : nullptr;
        return type ? std::optional(AccessPath{.root = root, .top = type, .isVolatile = type->isVolatile})
                    : std::nullopt;
    }
    const Node* inner = node.broken || depth == kLongestPath ? nullptr : node.child("argument");
    std::optional<AccessPath> path = inner ? pathBelow(names, *inner, pc, depth + 1) : std::nullopt;
    if (!path)
        return path;
    const std::string_view sign = node.child("operator") ? node.child("operator")->type : "";
    bool isKnown = false;
    if (const Node* index = node.child("index"))
        isKnown = addElement(*path, names.subscriptOf(*index, pc), names.isConstant(*index));
    else if (node.type == "field_expression")
        isKnown = (sign == "." || addElement(*path, engine::Subscript{}, true)) &&
                  addMember(*path, names.file().code(node.child("field")->extent));
    else if (sign == "*")
        isKnown = addElement(*path, engine::Subscript{}, true);
    return isKnown ? path : std::nullopt;
}

/// Of `row`, `row + i`, `&row[i]` and `&row`.
std::optional<AccessPath> targetOfArgument(const FunctionNames& names, const Node& argument, dpu::Pc pc) {
    const Node* node = &withoutParentheses(argument);
    while (node->type == "cast_expression")
        node = &withoutParentheses(*node->child("value"));
    const std::string_view sign = node->child("operator") ? node->child("operator")->type : "";
    const bool isAddress = node->type == "pointer_expression" && sign == "&";
    const bool isSum = node->type == "binary_expression" && sign == "+";
    const Node& lvalue = isAddress ? *node->child("argument") : isSum ? *node->child("left") : *node;
    std::optional<AccessPath> path = pathOf(names, lvalue, pc);
    if (!path)
        return path;
    if (isAddress && withoutParentheses(lvalue).type == "subscript_expression")
        return path;
    if (path->type()->kind != engine::Type::Kind::Array)
        return std::nullopt;
    const Node* index = isSum ? node->child("right") : nullptr;
    const bool isKnown = index ? addElement(*path, names.subscriptOf(*index, pc), names.isConstant(*index))
                               : addElement(*path, engine::Subscript{}, true);
    return isKnown ? path : std::nullopt;
}

} // namespace

std::optional<AccessPath> pathOf(const FunctionNames& names, const Node& lvalue, dpu::Pc pc) {
    return pathBelow(names, lvalue, pc, 0);
}

std::optional<engine::CopyPaths> copyPathsOf(const FunctionNames& names, const Node& call, dpu::Pc pc) {
    if (call.type != "call_expression" || call.broken)
        return std::nullopt;
    const std::string_view callee = names.file().code(call.child("function")->extent);
    if (!dpu::isDmaName(callee) && (dpu::rolesOf(callee) & dpu::kCopyingRoles) == 0)
        return std::nullopt;
    // The brackets and commas are children too.
    const std::vector<const Node*>& words = call.child("arguments")->children;
    if (words.size() < 5)
        return std::nullopt;
    return engine::CopyPaths{{targetOfArgument(names, *words[1], pc), targetOfArgument(names, *words[3], pc)},
                             words.size() > 6 && names.isConstant(*words[5]),
                             dpu::isDmaName(callee)};
}

bool hasRival(const SourceFile& file, const Node& expression) {
    const Node* root = expression.type == "call_expression" ? expression.child("function") : rootOf(expression);
    bool found = false;
    const auto search = [&](const Node& branch) {
        walk(branch, [&](const Node& node) {
            found = found || (node.type == "identifier" && file.code(node.extent) == file.code(root->extent));
            return !found;
        });
    };
    for (const Node* node = &expression; root && node->parent && !found; node = node->parent) {
        const auto isBranch = [](const Node& one) {
            return one.role == "consequence" || one.role == "alternative" || one.type == "case_statement";
        };
        if (isBranch(*node))
            for (const Node* other : node->parent->children)
                if (other != node && isBranch(*other))
                    search(*other);
    }
    return found;
}

} // namespace dpucheck::adapters
