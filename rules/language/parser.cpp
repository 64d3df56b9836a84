// From loosest to tightest, as in Python: or, and, not, comparisons, | ^ & << >> + - * / %, prefix - ~.

#include "rules/language/parser.h"

#include "base/text.h"
#include "rules/config/config_limits.h"

#include <algorithm>
#include <utility>

namespace dpucheck::rules {
namespace {

struct Infix {
    std::string_view symbol;
    Operator op;
    int level;
};

constexpr std::array<Infix, 10> kInfixes = {{
    {"|", Operator::BitOr, 0},
    {"^", Operator::BitXor, 1},
    {"&", Operator::BitAnd, 2},
    {"<<", Operator::ShiftLeft, 3},
    {">>", Operator::ShiftRight, 3},
    {"+", Operator::Add, 4},
    {"-", Operator::Subtract, 4},
    {"*", Operator::Multiply, 5},
    {"/", Operator::Divide, 5},
    {"%", Operator::Remainder, 5},
}};
constexpr std::array<std::string_view, 8> kComparisons = {"==", "!=", "<", "<=", ">", ">=", "in", "matches"};

} // namespace

bool isKeyword(std::string_view name) {
    constexpr std::array<std::string_view, 7> kKeywords = {"and", "or", "not", "in", "matches", "true", "false"};
    return std::ranges::count(kKeywords, name) != 0;
}

/// Bounds the recursion of the parser, through macros too.
class Parser::Nested {
public:
    explicit Nested(const Parser& parser) : nesting_(parser.compiler_.nesting_) {
        if (nesting_ == kMaxExpressionNesting)
            throw SyntaxError{base::concat("brackets and macros are nested more than ", kMaxExpressionNesting, " deep"),
                              parser.next_.begin, parser.next_.end};
        ++nesting_;
    }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --nesting_; }

private:
    std::size_t& nesting_;
};

Parser::Parser(Compiler& compiler, const YamlNode& node, std::optional<engine::EventKind> event, std::size_t start)
    : compiler_(compiler), node_(node), event_(event), next_(readToken(node.text, start)), taken_(start) {}

ExpressionPtr Parser::parseAll() {
    const Term term = parseOr();
    if (next_.kind != Token::Kind::End)
        expected("an operator");
    return term.value;
}

std::size_t Parser::parsePlaceholder(Template::Part& part) {
    Term term = parseOr();
    if (accept(":")) {
        if (!accept("hex"))
            expected("the format `hex`");
        part.hex = true;
        term = require(term, ValueType::Int);
    }
    if (!at("}"))
        expected("`}` (write `{{` for a plain brace)");
    if (term.type() == ValueType::List || term.type() == ValueType::Span || term.type() == ValueType::Place)
        term = mistake(term, base::concat(quoted(term), " is ", inWords(term.type()), ", which a text cannot show"));
    if (term.type() != ValueType::Invalid)
        part.value = term.value;
    return next_.end;
}

Token Parser::take() {
    taken_ = next_.end;
    return std::exchange(next_, readToken(node_.text, taken_));
}

bool Parser::at(std::string_view word) const {
    return next_.kind != Token::Kind::String && next_.text == word;
}

bool Parser::accept(std::string_view word) {
    if (!at(word))
        return false;
    take();
    return true;
}

void Parser::expected(std::string_view what) const {
    const std::string found = next_.kind == Token::Kind::End
                                  ? "the text ends here"
                                  : base::concat("found ", quoted({{}, next_.begin, next_.end}));
    throw SyntaxError{base::concat("expected ", what, ", but ", found), next_.begin, next_.end};
}

Parser::Term Parser::parseOr() {
    const Nested nested(*this);
    Term term = parseAnd();
    while (accept("or"))
        term = logic(Operator::Or, term, parseAnd());
    return term;
}

Parser::Term Parser::parseAnd() {
    Term term = parseNot();
    while (accept("and"))
        term = logic(Operator::And, term, parseNot());
    return term;
}

Parser::Term Parser::parseNot() {
    if (!at("not"))
        return parseComparison();
    const Nested nested(*this);
    const std::size_t begin = take().begin;
    return negation(parseNot(), begin);
}

Parser::Term Parser::parseComparison() {
    const auto atComparison = [&] { return std::ranges::any_of(kComparisons, [&](auto word) { return at(word); }); };
    Term left = parseArithmetic(0);
    const bool negated = accept("not");
    if (negated && !at("in") && !at("matches"))
        expected("`in` or `matches`");
    if (!atComparison())
        return left;
    const Token symbol = take();
    const Term term = comparison(symbol.text, left, parseArithmetic(0));
    if (atComparison())
        throw SyntaxError{"comparisons cannot be chained; join them with `and`", next_.begin, next_.end};
    return negated ? negation(term, term.begin) : term;
}

Parser::Term Parser::parseArithmetic(int level) {
    Term term = parseUnary();
    for (;;) {
        const auto* infix = std::ranges::find_if(kInfixes, [&](const Infix& entry) { return at(entry.symbol); });
        if (infix == kInfixes.end() || infix->level < level)
            return term;
        take();
        term = arithmetic(infix->op, term, parseArithmetic(infix->level + 1));
    }
}

Parser::Term Parser::parseUnary() {
    if (!at("-") && !at("~"))
        return parsePrimary();
    const Nested nested(*this);
    const Token sign = take();
    const Term from{makeLiteral(ValueType::Int, sign.text == "-" ? 0 : -1), sign.begin, sign.end};
    return arithmetic(Operator::Subtract, from, parseUnary());
}

Parser::Term Parser::parsePrimary() {
    const std::size_t begin = next_.begin;
    if (accept("(")) {
        const Term inner = parseOr();
        if (!accept(")"))
            expected("`)`");
        return {inner.value, begin, taken_};
    }
    if (accept("[")) {
        const std::vector<Term> items = parseItems("]");
        return listOf(items, {{}, begin, taken_});
    }
    const bool isTruth = at("true") || at("false");
    if (next_.kind == Token::Kind::End || next_.kind == Token::Kind::Symbol ||
        (next_.kind == Token::Kind::Name && isKeyword(next_.text) && !isTruth))
        expected("a value");
    const Token token = take();
    if (isTruth)
        return {makeLiteral(ValueType::Bool, token.text == "true" ? 1 : 0), begin, taken_};
    if (token.kind == Token::Kind::Number)
        return {makeLiteral(ValueType::Int, token.number), begin, taken_};
    if (token.kind == Token::Kind::String)
        return {makeLiteral(ValueType::String, 0, token.text), begin, taken_};
    if (!accept("("))
        return named(token);
    const std::vector<Term> arguments = parseItems(")");
    return call(token, arguments, {{}, begin, taken_});
}

std::vector<Parser::Term> Parser::parseItems(std::string_view closer) {
    std::vector<Term> items;
    while (!accept(closer)) {
        items.push_back(parseOr());
        if (!accept(",") && !at(closer))
            expected(base::concat("`,` or `", closer, '`'));
    }
    return items;
}

} // namespace dpucheck::rules
