#include "adapters/source/evidence/names.h"

#include "adapters/source/syntax/expression.h"
#include "base/text.h"

#include <charconv>

namespace dpucheck::adapters {
namespace {

/// Bounds the work on expressions, and on macros that name each other.
constexpr unsigned kDeepestValue = 10;

const Node* declaredIn(const SourceFile& file, const Node& node, std::string_view name) {
    const bool declares = node.type == "declaration" || node.type == "parameter_declaration";
    if (!declares && !node.type.starts_with("preproc_") && !node.type.ends_with("_declarator") &&
        node.type != "parameter_list" && node.type != "labeled_statement" && node.type != "case_statement")
        return nullptr;
    for (const Node* child : node.children) {
        const Node* found = !declares                     ? declaredIn(file, *child, name)
                            : child->role == "declarator" ? nameInDeclarator(*child)
                                                          : nullptr;
        if (found && file.code(found->extent) == name)
            return found;
    }
    return nullptr;
}

bool mayChange(const SourceFile& file, const Node& identifier) {
    const Node* use = &identifier;
    while (use->isIn("parenthesized_expression"))
        use = use->parent;
    if (use->isIn("argument_list"))
        if (const Node* callee = use->parent->parent->child("function"))
            return file.macro(file.code(callee->extent)) || looksLikeMacro(file.code(callee->extent));
    return use->isIn("assignment_expression", "left") || use->isIn("update_expression") ||
           use->isIn("gnu_asm_output_operand") || use->isIn("ERROR") ||
           (use->isIn("pointer_expression") && file.code(use->parent->extent).starts_with('&'));
}

using MaybeNumber = std::optional<std::int64_t>;

/// Nothing where the answer would depend on the operands' types.
MaybeNumber combined(std::string_view sign, MaybeNumber left, MaybeNumber right) {
    if (sign == "&&" && (left == 0 || right == 0))
        return 0;
    if (sign == "||" && (left.value_or(0) != 0 || right.value_or(0) != 0))
        return 1;
    if (!left || !right || std::max(std::abs(*left), std::abs(*right)) > INT32_MAX)
        return std::nullopt;
    const std::int64_t a = *left, b = *right;
    if (sign == "&&" || sign == "||")
        return sign == "&&" ? 1 : 0;
    if (sign == "+" || sign == "-" || sign == "*")
        return sign == "+" ? a + b : sign == "-" ? a - b : a * b;
    if (sign == "&" || sign == "|" || sign == "^")
        return sign == "&" ? a & b : sign == "|" ? a | b : a ^ b;
    if (a < 0 || b < 0)
        return std::nullopt;
    if (sign == "/" || sign == "%")
        return b == 0 ? MaybeNumber() : sign == "/" ? a / b : a % b;
    if (sign == "<<" || sign == ">>")
        return b > 30 ? MaybeNumber() : sign == "<<" ? a << b : a >> b;
    return a == b ? sign == "==" || sign == "<=" || sign == ">=" : sign == "!=" || sign.starts_with(a < b ? '<' : '>');
}

FunctionNames::Values forAll(MaybeNumber value) {
    FunctionNames::Values values;
    values.fill(value);
    return values;
}

/// Those that survive a conversion to any integer type.
FunctionNames::Values smallOnes(FunctionNames::Values values, std::string_view type) {
    const std::int64_t most = type.find("bool") != std::string_view::npos || type == "_Bool" ? 1 : INT8_MAX;
    for (MaybeNumber& value : values)
        if (value && (*value < 0 || *value > most))
            value.reset();
    return values;
}

} // namespace

const Node* nameInDeclarator(const Node& declarator) {
    const Node* node = &declarator;
    while (node && !node->type.ends_with("identifier"))
        node = node->type == "parenthesized_declarator" && node->children.size() == 3 ? node->children[1]
                                                                                      : node->child("declarator");
    return node;
}

const Node* declaratorOf(const SourceFile& file, const Node& identifier, std::string_view name) {
    name = name.empty() ? file.code(identifier.extent) : name;
    for (const Node* node = &identifier; node->parent && node->type != "function_definition"; node = node->parent)
        for (const Node* sibling : node->parent->children) {
            if (sibling->extent.begin > identifier.extent.begin || !node->parent->parent)
                break;
            if (const Node* found = declaredIn(file, *sibling, name))
                return found;
        }
    return nullptr;
}

std::set<std::string_view> namesChangedIn(const SourceFile& file, const Node& top, const Node* harmless) {
    std::set<std::string_view> names;
    walk(top, [&](const Node& node) {
        if (node.type != "identifier")
            return true;
        if (mayChange(file, node) && (!harmless || node.parent->parent != harmless))
            names.insert(file.code(node.extent));
        if (const auto* body = file.macro(file.code(node.extent)))
            names.insert(body->begin(), body->end());
        return false;
    });
    return names;
}

std::optional<std::int64_t> integerOf(std::string_view literal) {
    if (literal.size() == 3 && literal.starts_with('\''))
        return literal[1];
    const bool isNegative = literal.starts_with('-');
    literal.remove_prefix(isNegative || literal.starts_with('+') ? 1 : 0);
    literal = literal.substr(0, literal.find_last_not_of("uUlL") + 1);
    const int mark = literal.size() > 1 && literal[0] == '0' ? std::tolower(literal[1]) : 0;
    const int radix = mark == 'x' ? 16 : mark == 'b' ? 2 : mark != 0 ? 8 : 10;
    literal.remove_prefix(radix == 16 || radix == 2 ? 2 : 0);
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(literal.begin(), literal.end(), value, radix);
    if (error != std::errc() || end != literal.end())
        return std::nullopt;
    return isNegative ? 0 - value : value;
}

engine::NamedVariable FunctionNames::variableOf(const Node& identifier, dpu::Pc pc, std::string_view name) const {
    name = name.empty() ? file_.code(identifier.extent) : name;
    const Node* declarator = declaratorOf(file_, identifier, name);
    const std::uint32_t line = declarator ? file_.positionOf(declarator->extent.begin).line : 0;
    if (const engine::Function* function = program_.code[pc].function; function && declarator)
        for (const engine::Local& local : function->locals)
            if (local.name == name && local.declared.line == line && local.isInScope(pc))
                return {&local, true};
    const engine::Global* sole = nullptr;
    for (const engine::Global& global : program_.globals)
        if (global.name == name && (!declarator || global.declared.line == line) && std::exchange(sole, &global))
            return {};
    return {file_.macro(name) ? nullptr : sole, false};
}

const Node* FunctionNames::soleValueOf(const Node& identifier) const {
    const Node* declarator = declaratorOf(file_, identifier);
    if (declarator && declarator->isIn("pointer_declarator"))
        declarator = declarator->parent;
    if (!declarator || !declarator->isIn("init_declarator") || changed_.contains(file_.code(identifier.extent)))
        return nullptr;
    const Node& declaration = *declarator->parent->parent;
    return declaration.parent->type.starts_with("preproc_") ? nullptr : declarator->parent->child("value");
}

FunctionNames::Values FunctionNames::valuesOfName(const SourceFile& file, const Node& identifier,
                                                  unsigned depth) const {
    if (&file == &file_ && declaratorOf(file, identifier)) {
        const Node* value = soleValueOf(identifier);
        const Node* type = value ? value->parent->parent->child("type") : nullptr;
        return type ? smallOnes(valuesOf(file, *value, depth), file.code(type->extent)) : Values{};
    }
    const std::string_view name = file.code(identifier.extent);
    if (const std::optional<std::int64_t> known = program_.constantNamed(name))
        return forAll(known);
    const std::string_view body = file_.fixedMacro(name);
    if (const std::optional<std::int64_t> literal = integerOf(body); literal || body.empty())
        return forAll(literal);
    // Without parentheses of its own, its operators would mix with those around it.
    const LoneExpression expansion(body);
    return expansion.root() && !expansion.root()->child("left") && !expansion.root()->child("condition")
               ? valuesOf(expansion.file(), *expansion.root(), depth)
               : Values{};
}

FunctionNames::Values FunctionNames::valuesOf(const SourceFile& file, const Node& expression, unsigned depth) const {
    const Node& node = withoutParentheses(expression);
    if (++depth > kDeepestValue || node.broken)
        return {};
    if (node.type == "identifier")
        return valuesOfName(file, node, depth);
    if (node.type == "number_literal" || node.type == "char_literal")
        return forAll(integerOf(file.text(node.extent)));
    if (node.type == "cast_expression")
        return smallOnes(valuesOf(file, *node.child("value"), depth), file.code(node.child("type")->extent));
    Values values;
    if (node.type == "call_expression" && file.code(node.child("function")->extent) == "me")
        for (unsigned id = 0; id < values.size(); ++id)
            values[id] = id;
    if (node.type != "binary_expression" && node.type != "unary_expression")
        return values;
    std::string_view sign = node.child("operator")->type;
    const Node* operand = node.child("argument");
    const Values left = operand ? forAll(sign == "~" ? -1 : 0) : valuesOf(file, *node.child("left"), depth);
    const Values right = valuesOf(file, operand ? *operand : *node.child("right"), depth);
    sign = sign == "!" ? "==" : sign == "~" ? "^" : sign;
    for (unsigned id = 0; id < values.size(); ++id)
        values[id] = combined(sign, left[id], right[id]);
    return values;
}

bool FunctionNames::isConstant(const Node& expression, unsigned depth) const {
    bool isSo = depth < kDeepestValue;
    walk(expression, [&](const Node& node) {
        if (node.type == "call_expression") {
            const std::string_view callee = file_.code(node.child("function")->extent);
            isSo = isSo && (callee == "offsetof" || looksLikeMacro(callee));
            return isSo && callee != "offsetof";
        }
        if (node.type == "identifier" && declaratorOf(file_, node)) {
            const Node* value = soleValueOf(node);
            isSo = isSo && value && isConstant(*value, depth + 1);
        } else if (node.type == "identifier") {
            isSo = isSo && !program_.findGlobal(file_.code(node.extent));
        }
        return isSo && node.type != "sizeof_expression" && node.type != "offsetof_expression";
    });
    return isSo;
}

} // namespace dpucheck::adapters
