#include "adapters/source/placing/values.h"

#include "adapters/source/evidence/names.h"
#include "adapters/source/syntax/expression.h"

#include <algorithm>

namespace dpucheck::adapters {
namespace {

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
        if (value == hit.variables.end() || node.role == "declarator" ||
            namesChangedIn(file, expression).contains(name) ||
            std::ranges::find(values, name, &rules::Finding::Value::name) != values.end())
            return false;
        if (value->exact || isConfirmedIndex(node, *value, expression, hit) ||
            (function && !namesChangedIn(file, *function).contains(name)))
            values.push_back({value->name, value->text});
        return false;
    });
    return values;
}

} // namespace dpucheck::adapters
