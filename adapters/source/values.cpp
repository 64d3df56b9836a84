#include "adapters/source/values.h"

#include "adapters/source/expression.h"

#include <algorithm>

namespace dpucheck::adapters {
namespace {

bool isMacro(const SourceFile& file, std::string_view name) {
    return file.macro(name) || looksLikeMacro(name);
}

/// Whether this use of a variable may change it: by assignment, through its address, in assembly or in a macro.
bool mayChange(const SourceFile& file, const Node& identifier) {
    const Node* use = &identifier;
    while (use->isIn("parenthesized_expression"))
        use = use->parent;
    if (use->isIn("argument_list"))
        if (const Node* callee = use->parent->parent->child("function"))
            return isMacro(file, file.code(callee->extent));
    return use->isIn("assignment_expression", "left") || use->isIn("update_expression") ||
           use->isIn("gnu_asm_output_operand") || use->isIn("ERROR") ||
           (use->isIn("pointer_expression") && file.code(use->parent->extent).starts_with('&'));
}

bool changesIn(const SourceFile& file, const Node& top, std::string_view name) {
    bool changes = false;
    walk(top, [&](const Node& node) {
        if (node.type == "identifier") {
            const std::string_view word = file.code(node.extent);
            const auto* body = file.macro(word);
            changes = changes || (word == name && mayChange(file, node)) ||
                      (body && std::ranges::find(*body, name) != body->end());
        }
        return !changes;
    });
    return changes;
}

bool isConfirmedIndex(const Node& identifier, const engine::VariableValue& value, const Node& expression,
                      const rules::Hit& hit) {
    return identifier.parent == &expression && identifier.isIn("subscript_expression", "index") &&
           hit.subject.index == value.number;
}

} // namespace

std::vector<rules::Finding::Value> valuesIn(const SourceFile& file, const Node& expression, const rules::Hit& hit) {
    const Node* function = functionOf(expression);
    std::vector<rules::Finding::Value> values;
    walk(expression, [&](const Node& node) {
        if (node.type != "identifier")
            return node.type != "sizeof_expression";
        const std::string_view name = file.code(node.extent);
        const auto value = std::ranges::find(hit.variables, name, &engine::VariableValue::name);
        if (value == hit.variables.end() || node.role == "declarator" || changesIn(file, expression, name) ||
            std::ranges::find(values, name, &rules::Finding::Value::name) != values.end())
            return false;
        if (value->exact || isConfirmedIndex(node, *value, expression, hit) ||
            (function && !changesIn(file, *function, name)))
            values.push_back({value->name, value->text});
        return false;
    });
    return values;
}

} // namespace dpucheck::adapters
