#include "base/glob.h"
#include "rules/language/expression.h"

#include <algorithm>
#include <bit>

namespace dpucheck::rules {
namespace {

const Possible kEither = Possible::condition(true, true);

Possible anyOf(const Possible& a, const Possible& b) {
    return Possible::condition(a.mayHold() || b.mayHold(), a.mayFail() && b.mayFail());
}

/// Whether `test` holds for one of the list's items.
template <typename Test>
Possible forAnyItem(const Expression& list, const Assumption& given, Test test) {
    Possible result = Possible::exactly(0);
    for (const ExpressionPtr& item : list.operands)
        result = anyOf(result, test(possibleValues(*item, given)));
    return result;
}

/// Whether a string is one of the list's items, or matches one.
Possible textFits(const Possible& value, std::span<const ExpressionPtr> items, const Assumption& given, bool globs) {
    if (!value.texts)
        return Possible::condition(!items.empty(), true);
    std::vector<bool> surely(value.texts->size());
    bool mayFit = false;
    for (const ExpressionPtr& item : items) {
        const std::optional<Names> patterns = possibleValues(*item, given).texts;
        if (!patterns)
            return kEither;
        for (std::size_t i = 0; i < surely.size(); ++i) {
            const std::string_view text = (*value.texts)[i];
            const auto fits = std::ranges::count_if(*patterns, [&](std::string_view pattern) {
                return globs ? base::matchesGlob(std::string(pattern), std::string(text)) : pattern == text;
            });
            mayFit = mayFit || fits > 0;
            surely[i] = surely[i] || fits == std::ssize(*patterns);
        }
    }
    return Possible::condition(mayFit, std::find(surely.begin(), surely.end(), false) != surely.end());
}

/// Whether the program has a lock with one of these names.
Possible namesALock(std::span<const ExpressionPtr> items, const Assumption& given) {
    const auto exists = [&](std::string_view name) { return given.vocabulary.mayName(name); };
    return Possible::condition(std::ranges::any_of(items,
                                                   [&](const ExpressionPtr& item) {
                                                       const std::optional<Names> names =
                                                           possibleValues(*item, given).texts;
                                                       return !names || std::ranges::any_of(*names, exists);
                                                   }),
                               true);
}

Possible textIsIn(const Expression& value, std::span<const ExpressionPtr> items, const Assumption& given) {
    // Lock names cannot be listed, as those of virtual mutexes have an index.
    if (value.op == Operator::Field && value.field->name == "lock.name")
        return namesALock(items, given);
    return textFits(possibleValues(value, given), items, given, false);
}

Possible numbersEqual(const Possible& a, const Possible& b) {
    const bool apart = a.high < b.low || b.high < a.low || (a.isExact() && a.zeroBits < b.zeroBits) ||
                       (b.isExact() && b.zeroBits < a.zeroBits);
    return Possible::condition(!apart, apart || !a.isExact() || !b.isExact());
}

Possible within(const Expression& globs, const Assumption& given) {
    const auto fit = [&](const Names& names) { return textFits(Possible::oneOf(names), globs.operands, given, true); };
    if (!given.site)
        return Possible::condition(fit(given.vocabulary.functions()).mayHold(), true);
    Possible result = Possible::exactly(0);
    for (const std::string_view function : given.site->within)
        result = anyOf(result, fit({function}));
    return result;
}

/// For operators whose extremes lie at the ends of their operands' ranges, unless they overflow.
Possible fromCorners(Operator op, const Possible& a, const Possible& b, int zeroBits) {
    Possible result = Possible::between(INT64_MAX, INT64_MIN, zeroBits);
    for (const std::int64_t x : {a.low, a.high})
        for (const std::int64_t y : {b.low, b.high}) {
            std::int64_t corner = calculate(op, x, y);
            if ((op == Operator::Add && __builtin_add_overflow(x, y, &corner)) ||
                (op == Operator::Subtract && __builtin_sub_overflow(x, y, &corner)) ||
                (op == Operator::Multiply && __builtin_mul_overflow(x, y, &corner)))
                return Possible::between(INT64_MIN, INT64_MAX, zeroBits);
            result.low = std::min(result.low, corner);
            result.high = std::max(result.high, corner);
        }
    return result;
}

bool masksOff(const Possible& mask, const Possible& number) {
    return mask.low >= 0 && static_cast<int>(std::bit_width(static_cast<std::uint64_t>(mask.high))) <= number.zeroBits;
}

Possible arithmetic(Operator op, const Possible& a, const Possible& b) {
    if (a.isExact() && b.isExact())
        return Possible::exactly(calculate(op, a.low, b.low));
    const int commonZeros = std::min(a.zeroBits, b.zeroBits);
    switch (op) {
    case Operator::Add:
    case Operator::Subtract: return fromCorners(op, a, b, commonZeros);
    case Operator::Multiply: return fromCorners(op, a, b, std::min(a.zeroBits + b.zeroBits, 64));
    case Operator::Divide: return b.low > 0 ? fromCorners(op, a, b, 0) : Possible{};
    case Operator::ShiftRight: return b.low >= 0 ? fromCorners(op, a, b, 0) : Possible{};
    case Operator::Remainder:
        if (b.low <= 0)
            return {};
        if (b.isExact() && std::has_single_bit(static_cast<std::uint64_t>(b.low)) && b.zeroBits <= a.zeroBits)
            return Possible::exactly(0);
        return Possible::between(std::clamp<std::int64_t>(a.low, 1 - b.high, 0),
                                 std::clamp<std::int64_t>(a.high, 0, b.high - 1), commonZeros);
    case Operator::BitAnd:
        if (masksOff(a, b) || masksOff(b, a))
            return Possible::exactly(0);
        if (a.low < 0 && b.low < 0)
            return {};
        return Possible::between(0, std::min(a.low < 0 ? INT64_MAX : a.high, b.low < 0 ? INT64_MAX : b.high),
                                 std::max(a.zeroBits, b.zeroBits));
    case Operator::BitOr:
    case Operator::BitXor: return Possible::between(INT64_MIN, INT64_MAX, commonZeros);
    default: return {};
    }
}

Possible choice(const Expression& expression, const Assumption& given) {
    const Possible condition = possibleValues(*expression.operands[0], given);
    if (condition.isExact())
        return possibleValues(*expression.operands[condition.mayHold() ? 1 : 2], given);
    const Possible a = possibleValues(*expression.operands[1], given);
    const Possible b = possibleValues(*expression.operands[2], given);
    Possible both =
        Possible::between(std::min(a.low, b.low), std::max(a.high, b.high), std::min(a.zeroBits, b.zeroBits));
    if (a.texts && b.texts) {
        both.texts = a.texts;
        both.texts->insert(both.texts->end(), b.texts->begin(), b.texts->end());
    }
    return both;
}

Possible fieldValues(const Field& field, const Assumption& given) {
    if (field.possible)
        return field.possible(given);
    if (!field.values.empty())
        return Possible::oneOf(field.values);
    return field.type == ValueType::Bool ? kEither : Possible{};
}

Possible valuesOf(const Expression& expression, const Assumption& given) {
    const auto& operands = expression.operands;
    const auto operand = [&](std::size_t i) { return possibleValues(*operands[i], given); };
    const bool onText = !operands.empty() && operands[0]->type == ValueType::String;
    switch (expression.op) {
    case Operator::Literal:
        return expression.type == ValueType::String ? Possible::oneOf({expression.text})
                                                    : Possible::exactly(expression.number);
    case Operator::Field: return fieldValues(*expression.field, given);
    case Operator::Not: {
        const Possible a = operand(0);
        return Possible::condition(a.mayFail(), a.mayHold());
    }
    case Operator::And: {
        const Possible a = operand(0);
        const Possible b = a.mayHold() ? operand(1) : a;
        return Possible::condition(b.mayHold(), a.mayFail() || b.mayFail());
    }
    case Operator::Or: return anyOf(operand(0), operand(1));
    case Operator::If: return choice(expression, given);
    case Operator::Equal:
        return onText ? textIsIn(*operands[0], {&operands[1], 1}, given) : numbersEqual(operand(0), operand(1));
    case Operator::In:
        if (onText)
            return textIsIn(*operands[0], operands[1]->operands, given);
        return forAnyItem(*operands[1], given, [a = operand(0)](const Possible& b) { return numbersEqual(a, b); });
    case Operator::Less: {
        const Possible a = operand(0);
        const Possible b = operand(1);
        return Possible::condition(a.low < b.high, a.high >= b.low);
    }
    case Operator::Matches: return textFits(operand(0), operands[1]->operands, given, true);
    case Operator::Within: return within(*operands[0], given);
    case Operator::Holding: return namesALock(operands[0]->operands, given);
    case Operator::List:
    case Operator::Join:
    case Operator::Decimal:
    case Operator::Hex:
    case Operator::Counted: return {};
    default: return arithmetic(expression.op, operand(0), operand(1));
    }
}

} // namespace

Possible Possible::exactly(std::int64_t number) {
    return between(number, number, std::countr_zero(static_cast<std::uint64_t>(number)));
}

Possible possibleValues(const Expression& expression, const Assumption& assumption) {
    Possible values = valuesOf(expression, assumption);
    if (values.isExact()) // Then `zeroBits` is relied on to be exact too.
        values.zeroBits = Possible::exactly(values.low).zeroBits;
    return values;
}

} // namespace dpucheck::rules
