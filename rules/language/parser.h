#pragma once

#include "rules/language/compiler.h"
#include "rules/language/lexer.h"

namespace dpucheck::rules {

/// "a number", "a condition".
std::string_view inWords(ValueType type);
bool isKeyword(std::string_view name);

/// Reads one expression. parser.cpp has the grammar, which throws SyntaxError; type_check.cpp builds the nodes, and
/// goes on after a mistake.
class Parser {
public:
    Parser(Compiler& compiler, const YamlNode& node, std::optional<engine::EventKind> event, std::size_t start);

    ExpressionPtr parseAll();
    /// Reads on from the `{` of a template. Returns the offset after the `}`.
    std::size_t parsePlaceholder(Template::Part& part);

private:
    /// An expression, and where it is in the text.
    struct Term {
        ExpressionPtr value;
        std::size_t begin = 0;
        std::size_t end = 0;

        ValueType type() const { return value->type; }
    };
    class Nested;

    Token take();
    bool at(std::string_view word) const;
    bool accept(std::string_view word);
    [[noreturn]] void expected(std::string_view what) const;
    Term parseOr();
    Term parseAnd();
    Term parseNot();
    Term parseComparison();
    Term parseArithmetic(int level);
    Term parseUnary();
    Term parsePrimary();
    std::vector<Term> parseItems(std::string_view closer);

    std::string quoted(const Term& term) const;
    Term mistake(const Term& where, std::string message);
    Term require(const Term& term, ValueType type);
    Term limited(Term term);
    Term combine(Operator op, ValueType type, const Term& left, const Term& right);
    Term negation(const Term& term, std::size_t begin);
    Term logic(Operator op, const Term& left, const Term& right);
    Term arithmetic(Operator op, const Term& left, const Term& right);
    Term comparison(std::string_view symbol, const Term& left, const Term& right);
    Term membership(const Term& left, const Term& right);
    Term listOf(const std::vector<Term>& items, const Term& whole);
    Term strings(const Term& oneOrList);
    Term call(const Token& function, const std::vector<Term>& arguments, const Term& whole);
    Term named(const Token& name);
    Term forThisEvent(const Term& term);
    void checkEnumerated(const Term& field, const Term& literal);

    Compiler& compiler_;
    const YamlNode& node_;
    std::optional<engine::EventKind> event_;
    Token next_;
    std::size_t taken_;               ///< The end of the last token taken.
    std::vector<Term> lastListItems_; ///< So that a wrong item is pointed at, and not its whole list.
};

} // namespace dpucheck::rules
