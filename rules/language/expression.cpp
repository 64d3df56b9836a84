#include "rules/language/expression.h"

#include "base/glob.h"
#include "base/text.h"

#include <algorithm>

namespace dpucheck::rules {
namespace {

template <typename Result>
Result read(const Field& field, const Facts& facts) {
    return std::get<Field::Getter<Result>>(field.get)(facts);
}

const Expression& chosenBranch(const Expression& choice, const Facts& facts) {
    return *choice.operands[evaluateCondition(*choice.operands[0], facts) ? 1 : 2];
}

std::string signedHex(std::int64_t number) {
    const auto bits = static_cast<std::uint64_t>(number);
    return number < 0 ? "-" + base::hex(0 - bits) : base::hex(bits);
}

std::string evaluateText(const Expression& expression, const Facts& facts);

/// Comparing a literal or an enumerated field, the usual case, copies nothing.
std::string_view viewText(const Expression& expression, const Facts& facts, std::string& storage) {
    if (expression.op == Operator::Literal)
        return expression.text;
    if (expression.op == Operator::Field && !expression.field->values.empty())
        return expression.field->values.at(read<std::int64_t>(*expression.field, facts));
    return storage = evaluateText(expression, facts);
}

std::string evaluateText(const Expression& expression, const Facts& facts) {
    const auto& operands = expression.operands;
    switch (expression.op) {
    case Operator::Field:
        if (expression.field->values.empty())
            return read<std::string>(*expression.field, facts);
        return std::string(expression.field->values.at(read<std::int64_t>(*expression.field, facts)));
    case Operator::If: return evaluateText(chosenBranch(expression, facts), facts);
    case Operator::Join: return evaluateText(*operands[0], facts) + evaluateText(*operands[1], facts);
    case Operator::Decimal: return base::concat(evaluateNumber(*operands[0], facts));
    case Operator::Hex: return signedHex(evaluateNumber(*operands[0], facts));
    case Operator::Counted:
        return base::counted(evaluateNumber(*operands[0], facts), evaluateText(*operands[1], facts));
    default: return expression.text;
    }
}

bool equalsAny(const Expression& value, std::span<const ExpressionPtr> candidates, const Facts& facts) {
    if (value.type != ValueType::String) {
        const std::int64_t number = evaluateNumber(value, facts);
        return std::ranges::any_of(candidates,
                                   [&](const auto& item) { return evaluateNumber(*item, facts) == number; });
    }
    std::string storage;
    std::string itemStorage;
    const std::string_view text = viewText(value, facts, storage);
    return std::ranges::any_of(candidates,
                               [&](const auto& item) { return viewText(*item, facts, itemStorage) == text; });
}

bool matchesAny(const std::string& text, const Expression& globs, const Facts& facts) {
    return std::ranges::any_of(globs.operands,
                               [&](const auto& glob) { return base::matchesGlob(evaluateText(*glob, facts), text); });
}

bool decide(const Expression& expression, const Facts& facts) {
    const auto& operands = expression.operands;
    switch (expression.op) {
    case Operator::Field: return read<std::int64_t>(*expression.field, facts) != 0;
    case Operator::Not: return !evaluateCondition(*operands[0], facts);
    case Operator::And: return evaluateCondition(*operands[0], facts) && evaluateCondition(*operands[1], facts);
    case Operator::Or: return evaluateCondition(*operands[0], facts) || evaluateCondition(*operands[1], facts);
    case Operator::If: return evaluateCondition(chosenBranch(expression, facts), facts);
    case Operator::Equal: return equalsAny(*operands[0], {&operands[1], 1}, facts);
    case Operator::In: return equalsAny(*operands[0], operands[1]->operands, facts);
    case Operator::Less: return evaluateNumber(*operands[0], facts) < evaluateNumber(*operands[1], facts);
    case Operator::Matches: return matchesAny(evaluateText(*operands[0], facts), *operands[1], facts);
    case Operator::Within:
        return std::ranges::any_of(facts.site.within, [&](std::string_view function) {
            return matchesAny(std::string(function), *operands[0], facts);
        });
    case Operator::Holding:
        return facts.event.tasklet != engine::kNoTasklet &&
               std::ranges::any_of(operands[0]->operands, [&](const auto& mutex) {
                   return facts.scene.holds(facts.event.tasklet, evaluateText(*mutex, facts));
               });
    default: return expression.number != 0;
    }
}

} // namespace

ExpressionPtr makeLiteral(ValueType type, std::int64_t number, std::string text) {
    auto node = std::make_shared<Expression>();
    node->type = type;
    node->number = number;
    node->size += text.size() / 16; // So that macros cannot join a long string into a huge one.
    node->text = std::move(text);
    return node;
}

ExpressionPtr makeField(const Field& field) {
    auto node = std::make_shared<Expression>();
    node->op = Operator::Field;
    node->type = field.type;
    node->field = &field;
    node->events = field.events;
    node->ofSite = field.ofSite;
    return node;
}

ExpressionPtr makeOperation(Operator op, ValueType type, std::vector<ExpressionPtr> operands) {
    auto node = std::make_shared<Expression>();
    node->op = op;
    node->type = type;
    node->ofSite = op != Operator::Holding;
    for (const ExpressionPtr& operand : operands) {
        node->events &= operand->events;
        node->ofSite = node->ofSite && operand->ofSite;
        node->size += operand->size;
        node->height = std::max(node->height, operand->height + 1);
        if (operand->type == ValueType::Invalid)
            node->type = ValueType::Invalid;
    }
    node->operands = std::move(operands);
    return node;
}

std::int64_t calculate(Operator op, std::int64_t left, std::int64_t right) {
    const auto a = static_cast<std::uint64_t>(left);
    const auto b = static_cast<std::uint64_t>(right);
    switch (op) {
    case Operator::Add: return static_cast<std::int64_t>(a + b);
    case Operator::Subtract: return static_cast<std::int64_t>(a - b);
    case Operator::Multiply: return static_cast<std::int64_t>(a * b);
    case Operator::Divide:
        if (right == -1)
            return static_cast<std::int64_t>(0 - a);
        return right == 0 ? 0 : left / right;
    case Operator::Remainder: return right == 0 || right == -1 ? 0 : left % right;
    case Operator::BitAnd: return left & right;
    case Operator::BitOr: return left | right;
    case Operator::BitXor: return left ^ right;
    case Operator::ShiftLeft: return b < 64 ? static_cast<std::int64_t>(a << b) : 0;
    default: return left >> std::min<std::uint64_t>(b, 63);
    }
}

bool evaluateCondition(const Expression& expression, const Facts& facts) {
    if (!expression.ofSite || expression.op == Operator::Literal)
        return decide(expression, facts);
    auto& known = facts.site.known;
    for (const auto& [condition, value] : known)
        if (condition == &expression)
            return value;
    const std::size_t before = known.size();
    const bool value = decide(expression, facts);
    known.resize(before); // Its parts will not be asked for again.
    known.emplace_back(&expression, value);
    return value;
}

std::int64_t evaluateNumber(const Expression& expression, const Facts& facts) {
    if (expression.type == ValueType::Bool)
        return evaluateCondition(expression, facts) ? 1 : 0;
    switch (expression.op) {
    case Operator::Literal: return expression.number;
    case Operator::Field: return read<std::int64_t>(*expression.field, facts);
    case Operator::If: return evaluateNumber(chosenBranch(expression, facts), facts);
    default:
        return calculate(expression.op, evaluateNumber(*expression.operands[0], facts),
                         evaluateNumber(*expression.operands[1], facts));
    }
}

dpu::Span evaluateSpan(const Expression& expression, const Facts& facts) {
    return expression.op == Operator::If ? evaluateSpan(chosenBranch(expression, facts), facts)
                                         : read<dpu::Span>(*expression.field, facts);
}

PlaceRef evaluatePlace(const Expression& expression, const Facts& facts) {
    return expression.op == Operator::If ? evaluatePlace(chosenBranch(expression, facts), facts)
                                         : read<PlaceRef>(*expression.field, facts);
}

std::string render(const Template& text, const Facts& facts) {
    std::string out;
    for (const Template::Part& part : text.parts) {
        out += part.text;
        if (!part.value)
            continue;
        if (part.value->type == ValueType::String)
            out += evaluateText(*part.value, facts);
        else if (part.value->type == ValueType::Bool)
            out += evaluateCondition(*part.value, facts) ? "true" : "false";
        else if (part.hex)
            out += signedHex(evaluateNumber(*part.value, facts));
        else
            base::appendTo(out, evaluateNumber(*part.value, facts));
    }
    // A YAML block ends in a line break, and an empty field at the end leaves a space.
    out.erase(out.find_last_not_of(" \n") + 1);
    return out;
}

EventSet eventsOf(const Template& text) {
    EventSet events = kAnyEvent;
    for (const Template::Part& part : text.parts)
        if (part.value)
            events &= part.value->events;
    return events;
}

} // namespace dpucheck::rules
