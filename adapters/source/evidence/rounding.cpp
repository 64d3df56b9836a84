#include "adapters/source/evidence/rounding.h"

#include "adapters/source/evidence/mentions.h"
#include "adapters/source/syntax/expression.h"
#include "base/spelling.h"
#include "dpu/runtime/functions.h"

namespace dpucheck::adapters {
namespace {

constexpr unsigned kAllLowBits = 3;

/// What the optimiser may know of the low bits of a value.
struct LowBits {
    unsigned zeros = 0;      ///< At most so many are known to be 0.
    bool isCut = false;      ///< Bits were dropped on the way, so a mask may be what makes them 0.
    bool isMasked = false;   ///< By `&`, `|`, `^` or `%`, with which even a sum can round.
    bool isConstant = false; ///< It depends on no variable.
};

constexpr LowBits kUnknownValue{kAllLowBits, true, true}, kUnknownConstant{kAllLowBits, false, false, true};

LowBits withZeros(unsigned zeros, const LowBits& one, const LowBits& other) {
    return {std::min(zeros, kAllLowBits), one.isCut || other.isCut, one.isMasked || other.isMasked,
            one.isConstant && other.isConstant};
}

/// A constant alternative hides no rounding of the other.
LowBits eitherOf(const LowBits& one, const LowBits& other) {
    if (one.isConstant != other.isConstant)
        return one.isConstant ? other : one;
    return withZeros(std::max(one.zeros, other.zeros), one, other);
}

/// `count` is the value of the right side, if that is known.
LowBits resultOf(std::string_view sign, const LowBits& left, const LowBits& right, std::optional<std::int64_t> count) {
    LowBits result = withZeros(left.zeros, left, right);
    if (sign == "+" || sign == "-") {
        result.zeros = result.isMasked ? kAllLowBits : std::min(left.zeros, right.zeros);
    } else if (sign == "*") { // A variable factor may be a constant to the optimiser.
        const bool isOpen = result.isCut && !left.isConstant && !right.isConstant;
        result.zeros = isOpen ? kAllLowBits : std::min(left.zeros + right.zeros, kAllLowBits);
    } else if (sign == "<<") {
        result.zeros = std::clamp<std::int64_t>(left.zeros + count.value_or(kAllLowBits), 0, kAllLowBits);
    } else if (sign == "&") {
        result.zeros = left.isConstant || right.isConstant ? std::max(left.zeros, right.zeros) : kAllLowBits;
    } else if (sign != "/" && sign != ">>" && sign != "%") {
        result.zeros = kAllLowBits;
    }
    const bool masks = sign == "&" || sign == "|" || sign == "^" || sign == "%";
    result.isMasked |= masks && !result.isConstant;
    result.isCut |= (masks || sign == "/" || sign == ">>") && !result.isConstant;
    return result;
}

LowBits lowBitsOfSize(std::string_view operand) {
    const auto has = [&](std::string_view part) { return operand.find(part) != std::string_view::npos; };
    const bool isOneWord = wordsOf(operand).size() == 2;
    const unsigned zeros = !isOneWord ? kAllLowBits : has("int8_t") ? 0 : has("int16_t") ? 1 : has("int32_t") ? 2 : 3;
    return {zeros, false, false, true};
}

/// Brackets and commas are children too.
const Node* itemOf(const Node* list, std::size_t index) {
    return list && 2 * index + 2 < list->children.size() ? list->children[2 * index + 1] : nullptr;
}

/// Follows a value back through the variables of one function, and from its parameters to the inlined caller.
class LowBitsWalk {
public:
    LowBitsWalk(std::span<const CallInSource> calls, unsigned& steps) : calls_(calls), steps_(steps) {}

    LowBits ofArgument(std::size_t index) {
        const Node* call = calls_.front().call;
        const Node* argument = call ? itemOf(call->child("arguments"), index) : nullptr;
        return argument ? of(*argument) : kUnknownValue;
    }

private:
    const FunctionNames& names() const { return *calls_.front().names; }
    std::string_view code(const Node& node) const { return names().file().code(node.extent); }

    std::optional<std::int64_t> valueOf(const Node& node) const {
        const FunctionNames::Values values = names().valuesOf(node);
        return std::ranges::count(values, values[0]) == std::ssize(values) ? values[0] : std::nullopt;
    }

    LowBits of(const Node& expression) {
        constexpr unsigned kMostSteps = 200;
        const Node& node = withoutParentheses(expression);
        if (node.broken || ++steps_ > kMostSteps)
            return kUnknownValue;
        if (const std::optional<std::int64_t> value = valueOf(node))
            return {static_cast<unsigned>(std::countr_zero(static_cast<std::uint64_t>(*value | 8))), false, false,
                    true};
        if (node.type == "sizeof_expression")
            return lowBitsOfSize(code(node));
        if (node.type == "cast_expression")
            return of(*node.child("value"));
        if (node.type == "binary_expression")
            return resultOf(node.child("operator")->type, of(*node.child("left")), of(*node.child("right")),
                            valueOf(*node.child("right")));
        if (node.type == "conditional_expression" && node.child("consequence"))
            return ofChoice(*node.child("consequence"), *node.child("alternative"));
        if (node.type == "call_expression")
            return ofCall(node);
        if (node.type == "identifier")
            return ofName(node);
        if (node.type == "field_expression" || node.type == "subscript_expression")
            return ofStored(node);
        return kUnknownValue;
    }

    LowBits ofChoice(const Node& one, const Node& other) {
        LowBits either = eitherOf(of(one), of(other));
        either.isConstant = false;
        return either;
    }

    LowBits ofCall(const Node& call) {
        const std::string callee = base::lowercased(code(*call.child("function")));
        const Node *first = itemOf(call.child("arguments"), 0), *second = itemOf(call.child("arguments"), 1);
        if ((callee == "min" || callee == "max") && first && second)
            return ofChoice(*first, *second);
        return callee == "me" ? LowBits{} : kUnknownValue;
    }

    bool mayHideVariable(const Node& macro) const {
        return std::ranges::any_of(withMacros(names().file(), {code(macro)}), [&](const std::string& word) {
            return word != code(macro) && word != "sizeof" && !word.ends_with("_t") && !integerOf(word) &&
                   !looksLikeMacro(word);
        });
    }

    LowBits ofName(const Node& name) {
        const Node* declarator = declaratorOf(names().file(), name);
        if (!declarator && !names().program().findGlobal(code(name)))
            return mayHideVariable(name) ? kUnknownValue : kUnknownConstant;
        LowBits start = declarator ? kUnknownConstant : LowBits{};
        if (declarator && declarator->isIn("parameter_declaration")) {
            const std::vector<const Node*>& list = declarator->parent->parent->children;
            const std::size_t index = (std::ranges::find(list, declarator->parent) - list.begin()) / 2;
            start = calls_.size() > 1 ? LowBitsWalk(calls_.subspan(1), steps_).ofArgument(index) : LowBits{};
        }
        return ofAssigned(name, start);
    }

    /// The optimiser sees through a local structure or array, unless a DMA fills it.
    LowBits ofStored(const Node& lvalue) {
        const Node* root = rootOf(lvalue);
        if (!root)
            return kUnknownValue;
        bool isInMemory = !declaratorOf(names().file(), *root);
        walk(*functionOf(lvalue), [&](const Node& node) {
            const bool isDma = node.type == "call_expression" && dpu::isDmaName(code(*node.child("function")));
            const Node* buffer = isDma ? itemOf(node.child("arguments"), 1) : nullptr;
            isInMemory |= buffer && std::ranges::count(wordsOf(code(*buffer)), code(*root)) != 0;
            return !isInMemory;
        });
        return isInMemory ? ofAssigned(lvalue, {.isCut = true}) : kUnknownValue; // It may be a bit-field.
    }

    /// `value`, or any that the function gives to what is spelt like `lvalue`.
    LowBits ofAssigned(const Node& lvalue, LowBits value) {
        const std::string_view text = code(lvalue);
        if (!open_.insert(text).second)
            return {kAllLowBits}; // Its other assignments are being looked at already.
        walk(*functionOf(lvalue), [&](const Node& node) {
            if (node.type != lvalue.type || code(node) != text)
                return true;
            if (node.isIn("init_declarator", "declarator")) {
                value = eitherOf(value, of(*node.parent->child("value")));
            } else if (node.isIn("assignment_expression", "left")) {
                const std::string_view sign = node.parent->child("operator")->type;
                const LowBits right = of(*node.parent->child("right"));
                value = eitherOf(
                    value, sign == "=" ? right
                                       : resultOf(sign.substr(0, sign.size() - 1), {kAllLowBits}, right, std::nullopt));
            } else if (node.isIn("update_expression")) {
                value = eitherOf(value, {});
            } else if ((node.isIn("pointer_expression") && code(*node.parent).starts_with('&')) ||
                       (node.isIn("argument_list") && node.parent->parent->isIn("expression_statement") &&
                        looksLikeMacro(code(*node.parent->parent->children.front())))) {
                value = kUnknownValue;
            }
            return false;
        });
        open_.erase(text);
        return value;
    }

    std::span<const CallInSource> calls_;
    unsigned& steps_;
    std::set<std::string_view> open_;
};

} // namespace

unsigned roundedBitsOfLength(std::span<const CallInSource> calls) {
    unsigned steps = 0;
    const LowBits length = calls.empty() ? kUnknownValue : LowBitsWalk(calls, steps).ofArgument(2);
    // What looks constant, and is yet worked out as the program runs, hides something.
    return length.isConstant ? kAllLowBits : length.isCut ? length.zeros : 0;
}

} // namespace dpucheck::adapters
