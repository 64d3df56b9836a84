#include "base/text.h"
#include "rules/config/config_limits.h"
#include "rules/language/parser.h"

#include <algorithm>

namespace dpucheck::rules {
namespace {

bool isComparable(ValueType type) {
    return type == ValueType::Int || type == ValueType::Bool || type == ValueType::String;
}

std::string namesOf(EventSet events) {
    std::string names;
    for (const EventInfo& event : eventTable())
        if ((events & eventSet(event.kind)) != 0)
            names += base::concat(names.empty() ? "`" : ", `", event.name, '`');
    return names;
}

} // namespace

std::string_view inWords(ValueType type) {
    constexpr std::array<std::string_view, 7> kWords = {"a number",        "a condition", "a string", "a list",
                                                        "a span of bytes", "a place",     "wrong"};
    return kWords[static_cast<std::size_t>(type)];
}

std::string Parser::quoted(const Term& term) const {
    constexpr std::size_t kLongest = 200;
    const std::size_t length = term.end - term.begin;
    return length > kLongest ? "this" : base::concat('`', std::string_view(node_.text).substr(term.begin, length), '`');
}

Parser::Term Parser::mistake(const Term& where, std::string message) {
    compiler_.mistakes_.add(node_, std::move(message), where.begin, where.end);
    return {makeLiteral(ValueType::Invalid, 0), where.begin, where.end};
}

Parser::Term Parser::require(const Term& term, ValueType type) {
    if (term.type() == type || term.type() == ValueType::Invalid)
        return term;
    return mistake(term,
                   base::concat("expected ", inWords(type), ", but ", quoted(term), " is ", inWords(term.type())));
}

Parser::Term Parser::limited(Term term) {
    if (term.value->height > kMaxExpressionHeight)
        throw SyntaxError{base::concat("more than ", kMaxExpressionHeight, " operators in a row; use `in` with a list"),
                          term.begin, term.end};
    if (term.value->size > kMaxExpressionSize)
        throw SyntaxError{
            base::concat("this has more than ", kMaxExpressionSize, " terms once its macros are written out"),
            term.begin, term.end};
    if (term.type() == ValueType::Invalid)
        term.value = makeLiteral(ValueType::Invalid, 0);
    return term;
}

Parser::Term Parser::combine(Operator op, ValueType type, const Term& left, const Term& right) {
    return limited({makeOperation(op, type, {left.value, right.value}), std::min(left.begin, right.begin),
                    std::max(left.end, right.end)});
}

Parser::Term Parser::negation(const Term& term, std::size_t begin) {
    return limited(
        {makeOperation(Operator::Not, ValueType::Bool, {require(term, ValueType::Bool).value}), begin, term.end});
}

Parser::Term Parser::logic(Operator op, const Term& left, const Term& right) {
    return combine(op, ValueType::Bool, require(left, ValueType::Bool), require(right, ValueType::Bool));
}

Parser::Term Parser::arithmetic(Operator op, const Term& left, const Term& right) {
    if (left.type() == ValueType::Invalid)
        return {left.value, left.begin, right.end};
    if (op == Operator::Add && left.type() == ValueType::String)
        return combine(Operator::Join, ValueType::String, left, require(right, ValueType::String));
    return combine(op, ValueType::Int, require(left, ValueType::Int), require(right, ValueType::Int));
}

void Parser::checkEnumerated(const Term& field, const Term& literal) {
    if (field.value->op != Operator::Field || literal.value->op != Operator::Literal ||
        literal.type() != ValueType::String)
        return;
    const Names& values = field.value->field->values;
    if (!values.empty() && std::ranges::count(values, literal.value->text) == 0)
        mistake(literal, compiler_.mistakes_.unknown(base::concat('`', field.value->field->name, "` value"),
                                                     literal.value->text, values));
}

Parser::Term Parser::comparison(std::string_view symbol, const Term& left, const Term& right) {
    if (left.type() == ValueType::Invalid || right.type() == ValueType::Invalid)
        return {makeLiteral(ValueType::Invalid, 0), left.begin, right.end};
    if (symbol == "matches")
        return combine(Operator::Matches, ValueType::Bool, require(left, ValueType::String), strings(right));
    if (!isComparable(left.type()))
        return mistake(left, base::concat(quoted(left), " is ", inWords(left.type()), ", which cannot be compared"));
    if (symbol == "in")
        return membership(left, right);
    Term term;
    if (symbol == "==" || symbol == "!=") {
        checkEnumerated(left, right);
        checkEnumerated(right, left);
        term = combine(Operator::Equal, ValueType::Bool, left, require(right, left.type()));
    } else {
        const Term a = require(left, ValueType::Int);
        const Term b = require(right, ValueType::Int);
        term = symbol == "<" || symbol == ">=" ? combine(Operator::Less, ValueType::Bool, a, b)
                                               : combine(Operator::Less, ValueType::Bool, b, a);
    }
    return symbol == "!=" || symbol == "<=" || symbol == ">=" ? negation(term, term.begin) : term;
}

Parser::Term Parser::membership(const Term& left, const Term& right) {
    if (right.type() != ValueType::List)
        return require(right, ValueType::List);
    const std::vector<ExpressionPtr>& items = right.value->operands;
    if (!items.empty() && items.front()->type != left.type())
        return mistake(right, base::concat(quoted(left), " is ", inWords(left.type()), ", but each item of ",
                                           quoted(right), " is ", inWords(items.front()->type)));
    for (std::size_t i = 0; i < items.size(); ++i) {
        const bool isWrittenHere = i < lastListItems_.size() && lastListItems_[i].value == items[i];
        checkEnumerated(left, isWrittenHere ? lastListItems_[i] : Term{items[i], right.begin, right.end});
    }
    return combine(Operator::In, ValueType::Bool, left, right);
}

Parser::Term Parser::listOf(const std::vector<Term>& items, const Term& whole) {
    const ValueType type = items.empty() ? ValueType::Invalid : items.front().type();
    if (type != ValueType::Invalid && !isComparable(type))
        return mistake(items.front(), base::concat("a list holds numbers or strings, not ", inWords(type)));
    std::vector<ExpressionPtr> values;
    values.reserve(items.size());
    for (const Term& item : items)
        values.push_back(type == ValueType::Invalid ? item.value : require(item, type).value);
    lastListItems_ = items;
    return limited({makeOperation(Operator::List, ValueType::List, std::move(values)), whole.begin, whole.end});
}

Parser::Term Parser::strings(const Term& oneOrList) {
    if (oneOrList.type() != ValueType::List)
        return listOf({require(oneOrList, ValueType::String)}, oneOrList);
    const std::vector<ExpressionPtr>& items = oneOrList.value->operands;
    if (items.empty() || items.front()->type == ValueType::String)
        return oneOrList;
    return mistake(oneOrList, base::concat("expected strings, but each item of ", quoted(oneOrList), " is ",
                                           inWords(items[0]->type)));
}

Parser::Term Parser::call(const Token& function, const std::vector<Term>& arguments, const Term& whole) {
    const auto result = [&](Operator op, ValueType type, std::vector<ExpressionPtr> operands) {
        return limited({makeOperation(op, type, std::move(operands)), whole.begin, whole.end});
    };
    const auto argument = [&](std::size_t i, ValueType type) { return require(arguments[i], type).value; };
    const std::string& name = function.text;
    const std::size_t count = arguments.size();
    if (name == "within" && count == 1)
        return result(Operator::Within, ValueType::Bool, {strings(arguments[0]).value});
    if (name == "holding" && count <= 1) {
        const Term mutex = count == 1 ? arguments[0] : Term{makeLiteral(ValueType::String, 0), whole.begin, whole.end};
        return result(Operator::Holding, ValueType::Bool, {strings(mutex).value});
    }
    if ((name == "hex" || name == "text") && count == 1)
        return result(name == "hex" ? Operator::Hex : Operator::Decimal, ValueType::String,
                      {argument(0, ValueType::Int)});
    if (name == "counted" && count == 2)
        return result(Operator::Counted, ValueType::String,
                      {argument(0, ValueType::Int), argument(1, ValueType::String)});
    if (name == "if" && count == 3) {
        const ValueType type = arguments[1].type();
        if (type == ValueType::List)
            return mistake(arguments[1], "`if` cannot choose between lists");
        return result(Operator::If, type,
                      {argument(0, ValueType::Bool), arguments[1].value,
                       type == ValueType::Invalid ? arguments[2].value : argument(2, type)});
    }
    Names functions;
    for (const FunctionInfo& known : functionTable()) {
        if (known.name == name)
            return mistake(whole, base::concat("wrong number of arguments; write `", known.signature, '`'));
        functions.push_back(known.name);
    }
    return mistake({{}, function.begin, function.end}, compiler_.mistakes_.unknown("function", name, functions));
}

Parser::Term Parser::forThisEvent(const Term& term) {
    const EventSet events = term.value->events;
    if (!event_ || (events & eventSet(*event_)) != 0)
        return limited(term);
    return mistake(term, base::concat(quoted(term), " cannot be used on the event `", nameOf(*event_), "`; ",
                                      events == 0 ? "no event has all of its fields" : "it is for " + namesOf(events)));
}

Parser::Term Parser::named(const Token& name) {
    const Term where{{}, name.begin, name.end};
    if (const Field* field = findField(name.text); field && !compiler_.definitions_.contains(name.text))
        return forThisEvent({makeField(*field), name.begin, name.end});
    if (const auto found = compiler_.definitions_.find(name.text); found != compiler_.definitions_.end()) {
        if (found->second.compiling)
            return mistake(where, base::concat("the macro `", name.text, "` is defined in terms of itself"));
        return forThisEvent({compiler_.valueOf(found->second), name.begin, name.end});
    }
    if (compiler_.mistakes_.full())
        return mistake(where, "");

    Names valid = {"true", "false"};
    for (const auto& definition : compiler_.definitions_)
        valid.push_back(definition.first);
    for (const Field& field : fieldTable()) {
        if (event_ && (field.events & eventSet(*event_)) == 0)
            continue;
        if (std::ranges::count(field.values, name.text) != 0)
            return mistake(where, base::concat("unknown name `", name.text, "`; did you mean `\"", name.text, "\"`?"));
        valid.push_back(field.name);
    }
    const bool isField = name.text.find('.') != std::string::npos;
    return mistake(where, compiler_.mistakes_.unknown(isField ? "field" : "field, macro or list", name.text, valid,
                                                      isField ? "" : "; a string needs quotes"));
}

} // namespace dpucheck::rules
