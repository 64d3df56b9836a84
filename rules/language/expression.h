#pragma once

#include "rules/config/rule.h"
#include "rules/fields/fields.h"

namespace dpucheck::rules {

enum class Operator : std::uint8_t {
    Literal,
    Field,
    List,
    Not,
    And,
    Or,
    If,
    Equal,
    Less,
    In,
    Matches,
    Within,
    Holding,
    Join,
    Decimal,
    Hex,
    Counted,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
};

/// A type-checked expression. Macros are shared, not copied.
struct Expression {
    Operator op = Operator::Literal;
    ValueType type = ValueType::Invalid;
    std::int64_t number = 0; ///< Of a literal int or bool.
    std::string text;        ///< Of a literal string.
    const Field* field = nullptr;
    std::vector<ExpressionPtr> operands;
    EventSet events = kAnyEvent; ///< Those that have all of its fields.
    bool ofSite = true;          ///< It depends on the site at most.
    std::size_t size = 1;        ///< With every macro written out.
    std::size_t height = 1;
};

ExpressionPtr makeLiteral(ValueType type, std::int64_t number, std::string text = "");
ExpressionPtr makeField(const Field& field);
ExpressionPtr makeOperation(Operator op, ValueType type, std::vector<ExpressionPtr> operands);

/// The operators from `Add` on. They wrap around, and dividing by 0 gives 0.
std::int64_t calculate(Operator op, std::int64_t left, std::int64_t right);

bool evaluateCondition(const Expression& expression, const Facts& facts);
/// Of an int, or a bool as 0 or 1.
std::int64_t evaluateNumber(const Expression& expression, const Facts& facts);
dpu::Span evaluateSpan(const Expression& expression, const Facts& facts);
PlaceRef evaluatePlace(const Expression& expression, const Facts& facts);
std::string render(const Template& text, const Facts& facts);

/// The events that have all of the template's fields.
EventSet eventsOf(const Template& text);

} // namespace dpucheck::rules
