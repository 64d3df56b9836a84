// Clang puts a subscript, a dereference and a call at their first token, a member access at the member's name, a
// store or an operation at its operator, and all of a macro at the macro's name.

#include "adapters/source/syntax/expression.h"
#include "dpu/isa/instruction.h"

namespace dpucheck::adapters {
namespace {

bool isAccess(const Node& node) {
    return node.type == "subscript_expression" || node.type == "field_expression" ||
           node.type == "pointer_expression" || node.type == "identifier";
}

const Node& withParentheses(const Node& expression) {
    const Node* node = &expression;
    while (node->isIn("parenthesized_expression"))
        node = node->parent;
    return *node;
}

const Node* conditionOf(const Node& statement) {
    const Node* condition = statement.child("condition");
    return condition ? &withoutParentheses(*condition) : nullptr;
}

/// The condition whose first token, or whose opening parenthesis, this is.
const Node* conditionStartingAt(const Node& token) {
    for (const Node* node = &token; node && node->extent.begin == token.extent.begin; node = node->parent)
        if (withParentheses(*node).role == "condition")
            return &withoutParentheses(*node);
    return nullptr;
}

/// Of the postfix expressions that start with `first`, the call or the outermost subscript.
const Node* postfixFrom(const Node& first, Focus focus) {
    const Node* subscript = nullptr;
    const Node* call = nullptr;
    for (const Node* node = &first; node->parent; node = node->parent) {
        if (node->isIn("subscript_expression", "argument"))
            subscript = node->parent;
        else if (node->isIn("call_expression", "function"))
            call = call ? call : node->parent;
        else if (!node->isIn("field_expression", "argument"))
            break;
    }
    if (call && (focus == Focus::Call || !subscript))
        return call;
    return subscript ? subscript : &withoutParentheses(first);
}

const Node* atAssignment(const Node& assignment, const Node& token, Focus focus) {
    const Node* left = assignment.child("left");
    const Node* right = assignment.child("right");
    if (!left || !right)
        return nullptr;
    if (focus == Focus::Use || (focus == Focus::Call && token.type != "="))
        return &assignment;
    // The optimiser may give a load the place of the store that it feeds. Storing a bit-field loads it, though.
    const Node& source = withoutParentheses(*right);
    if (focus == Focus::Read && token.type == "=" && isAccess(source) && left->type != "field_expression")
        return &source;
    return &withoutParentheses(*left);
}

const Node* widen(const Node& token, Focus focus) {
    const Node& parent = *token.parent;
    if (focus == Focus::Use)
        if (const Node* condition = conditionStartingAt(token))
            return condition;
    if (token.isIn("assignment_expression", "operator"))
        return atAssignment(parent, token, focus);
    if (token.isIn("update_expression", "operator")) {
        const Node* operand = parent.child("argument");
        return operand ? &withoutParentheses(*operand) : nullptr;
    }
    if (token.role == "operator" || token.role == "field")
        return &parent;
    if (token.type == "identifier" || token.type == "number_literal")
        return postfixFrom(token, focus);
    if (token.isIn("parenthesized_expression") || token.isIn("string_literal"))
        return postfixFrom(parent, focus);
    if (token.isIn("cast_expression") || token.isIn("conditional_expression") || token.isIn("macro_type_specifier"))
        return &parent;
    if (token.isIn("gnu_asm_expression"))
        return &parent;
    return focus == Focus::Use ? conditionOf(parent) : nullptr;
}

} // namespace

Focus focusOf(const engine::Slot& slot) {
    if (slot.scopes.front().runtime)
        return Focus::Call;
    switch (dpu::decode(slot.word).opcode) {
    case dpu::Opcode::Load: return Focus::Read;
    case dpu::Opcode::Store: return Focus::Write;
    case dpu::Opcode::Call: return Focus::Call;
    default: return Focus::Any;
    }
}

const Node& withoutParentheses(const Node& expression) {
    const Node* node = &expression;
    while (node->type == "parenthesized_expression" && node->children.size() == 3)
        node = node->children[1];
    return *node;
}

const Node* expressionAt(const Node& token, Focus focus) {
    const Node* found = widen(token, focus);
    if (!found)
        return nullptr;
    // Both halves of a structure's copy are put at its source.
    if (const Node& source = withParentheses(*found);
        focus == Focus::Write && isAccess(*found) && source.isIn("assignment_expression", "right"))
        if (const Node* target = source.parent->child("left"))
            found = &withoutParentheses(*target);
    return found->broken || found->isIn("ERROR") || found->extent.empty() ? nullptr : found;
}

const Node* rootOf(const Node& expression) {
    const Node* node = &withoutParentheses(expression);
    while (node->type != "identifier") {
        const Node* inner = nullptr;
        if (isAccess(*node) || node->type == "update_expression")
            inner = node->child("argument");
        else if (node->type == "cast_expression")
            inner = node->child("value");
        if (!inner)
            return nullptr;
        node = &withoutParentheses(*inner);
    }
    return node;
}

bool isBody(const Node& node) {
    if (node.type == "compound_statement" || node.type == "else_clause")
        return true;
    return node.parent && node.parent->type.ends_with("_statement") &&
           (node.role == "body" || node.role == "consequence");
}

const Node& statementOf(const Node& node) {
    const Node* at = &node;
    while (at->parent && !at->type.ends_with("_statement") && at->type != "function_definition" &&
           (at->type != "declaration" || at->isIn("for_statement", "initializer")))
        at = at->parent;
    return *at;
}

const Node* functionOf(const Node& node) {
    const Node* at = &node;
    while (at && at->type != "function_definition")
        at = at->parent;
    return at;
}

bool isLvalue(const Node& node) {
    return node.type == "subscript_expression" || node.type == "field_expression" || node.type == "pointer_expression";
}

bool isOnlyWritten(const Node& lvalue) {
    return lvalue.isIn("assignment_expression", "left") && lvalue.parent->child("operator")->type == "=";
}

} // namespace dpucheck::adapters
