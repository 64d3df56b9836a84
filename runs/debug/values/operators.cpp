#include "debug/values/operators.h"

#include "base/text.h"
#include "debug/values/display.h"

namespace dpucheck::debug {
namespace {

using engine::Type;

std::uint64_t requireBits(const View& view, const Datum& datum) {
    if (!datum.type->isScalar())
        throw base::Error(base::concat("a value of type `", typeNameOf(datum), "` is no number"));
    if (const std::optional<std::uint64_t> bits = bitsOf(view, datum))
        return *bits;
    throw base::Error("an operand is " + textOf(view, datum));
}

double realIn(const View& view, const Datum& datum) {
    const std::uint64_t bits = requireBits(view, datum);
    if (datum.type->kind == Type::Kind::Float)
        return datum.type->size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                     : std::bit_cast<double>(bits);
    const std::int64_t number = engine::numberOf(*datum.type, bits);
    return datum.type->kind == Type::Kind::Signed ? static_cast<double>(number)
                                                  : static_cast<double>(static_cast<std::uint64_t>(number));
}

Datum ofReal(const Type* type, double value) {
    return datumOf(type, type->size == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                                         : std::bit_cast<std::uint64_t>(value));
}

const Type* promoted(const View& view, const Datum& datum) {
    const bool isNarrow = datum.type->size < 4 || (datum.bitSize != 0 && datum.bitSize < 32);
    return view.types.integer(isNarrow ? 4 : datum.type->size, isNarrow || datum.type->kind == Type::Kind::Signed);
}

template <typename Number>
std::optional<bool> compared(std::string_view sign, Number a, Number b) {
    if (sign == "==" || sign == "!=")
        return (a == b) == (sign == "==");
    if (sign == "<" || sign == ">")
        return sign == "<" ? a < b : a > b;
    return sign == "<=" ? a <= b : sign == ">=" ? std::optional(a >= b) : std::nullopt;
}

Datum combinedReals(const View& view, std::string_view sign, const Datum& left, const Datum& right) {
    const auto sizeOf = [](const Datum& one) { return one.type->kind == Type::Kind::Float ? one.type->size : 0; };
    const double a = realIn(view, left), b = realIn(view, right);
    if (const std::optional<bool> holds = compared(sign, a, b))
        return datumOf(view.types.integer(4, true), *holds ? 1 : 0);
    if (sign != "+" && sign != "-" && sign != "*" && sign != "/")
        throw base::Error(base::concat('`', sign, "` needs integers"));
    return ofReal(view.types.real(std::max(sizeOf(left), sizeOf(right))), sign == "+"   ? a + b
                                                                          : sign == "-" ? a - b
                                                                          : sign == "*" ? a * b
                                                                                        : a / b);
}

Datum steppedPointer(const View& view, std::string_view sign, const Datum& pointer, const Datum& other) {
    const Type* target = pointer.type->plain().target;
    const std::int64_t stride = std::max(target ? target->size : 0, 1U), address = integerIn(view, pointer),
                       count = integerIn(view, other);
    if (other.type->kind == Type::Kind::Pointer && sign == "-")
        return datumOf(view.types.integer(4, true), (address - count) / stride);
    Datum result = datumOf(pointer.type, address + (sign == "+" ? stride : -stride) * static_cast<std::int32_t>(count));
    result.pointsToMram = pointer.pointsToMram;
    return result;
}

std::uint64_t quotientOf(bool wantsRest, std::int64_t a, std::int64_t b, bool isSigned) {
    if (b == 0)
        throw base::Error("division by zero");
    if (!isSigned)
        return wantsRest ? static_cast<std::uint64_t>(a) % b : static_cast<std::uint64_t>(a) / b;
    if (b == -1)
        return wantsRest ? 0 : 0 - static_cast<std::uint64_t>(a);
    return wantsRest ? a % b : a / b;
}

} // namespace

Datum addressOf(const View& view, const Datum& lvalue) {
    if (!lvalue.isInMemory() || lvalue.bitSize != 0)
        throw base::Error("it has no address, as it is not in memory");
    Datum pointer = datumOf(view.types.pointerTo(lvalue.type), lvalue.home.address);
    pointer.pointsToMram = lvalue.home.kind == Home::Kind::Mram || lvalue.pointsToMram;
    return pointer;
}

Datum decayed(const View& view, const Datum& datum) {
    return datum.type->kind == Type::Kind::Array ? addressOf(view, elementOf(datum, 0)) : datum;
}

Datum dereferenced(const View& view, const Datum& pointer) {
    if (pointer.type->kind == Type::Kind::Array)
        return elementOf(pointer, 0);
    if (pointer.type->kind != Type::Kind::Pointer)
        throw base::Error(base::concat("a value of type `", typeNameOf(pointer), "` is no pointer"));
    Datum target = targetOf(pointer, requireBits(view, pointer));
    if (!target.type)
        throw base::Error("it is not known what it points at; cast it");
    return target;
}

std::int64_t integerIn(const View& view, const Datum& datum) {
    constexpr double kLargest = 9e18;
    if (datum.type->kind != Type::Kind::Float)
        return engine::numberOf(*datum.type, requireBits(view, datum));
    const double value = realIn(view, datum);
    if (!(std::abs(value) < kLargest))
        throw base::Error("it does not fit in an integer");
    return static_cast<std::int64_t>(value);
}

bool isTrue(const View& view, const Datum& datum) {
    return realIn(view, decayed(view, datum)) != 0;
}

Datum converted(const View& view, const Datum& datum, const Type* type) {
    if (!type || !type->isScalar())
        throw base::Error("only a number or a pointer can be cast to");
    const Datum scalar = decayed(view, datum);
    Datum result =
        type->kind == Type::Kind::Float
            ? ofReal(type, realIn(view, scalar))
            : datumOf(type, type->style == Type::Style::Boolean ? isTrue(view, scalar) : integerIn(view, scalar));
    result.pointsToMram = scalar.pointsToMram && type->kind == Type::Kind::Pointer;
    return result;
}

Datum combined(const View& view, std::string_view sign, const Datum& leftOperand, const Datum& rightOperand) {
    const Datum left = decayed(view, leftOperand), right = decayed(view, rightOperand);
    if (left.type->kind == Type::Kind::Float || right.type->kind == Type::Kind::Float)
        return combinedReals(view, sign, left, right);
    if (left.type->kind == Type::Kind::Pointer && (sign == "+" || sign == "-"))
        return steppedPointer(view, sign, left, right);
    if (right.type->kind == Type::Kind::Pointer && sign == "+")
        return steppedPointer(view, sign, right, left);

    const std::int64_t first = integerIn(view, left), second = integerIn(view, right);
    const Type *type = promoted(view, left), *other = promoted(view, right);
    if (sign != "<<" && sign != ">>" && std::pair(other->size, other->kind) > std::pair(type->size, type->kind))
        type = other;
    const bool isSigned = type->kind == Type::Kind::Signed;
    const std::int64_t a = engine::numberOf(*type, first), b = engine::numberOf(*type, second);
    const auto x = static_cast<std::uint64_t>(a), y = static_cast<std::uint64_t>(b);
    if (const std::optional<bool> holds = isSigned ? compared(sign, a, b) : compared(sign, x, y))
        return datumOf(view.types.integer(4, true), *holds ? 1 : 0);
    if ((sign == "<<" || sign == ">>") && y >= 8 * type->size)
        throw base::Error(base::concat("C leaves a shift of ", 8 * type->size, " bits by ", second, " undefined"));
    switch (sign.front()) {
    case '+': return datumOf(type, x + y);
    case '-': return datumOf(type, x - y);
    case '*': return datumOf(type, x * y);
    case '&': return datumOf(type, x & y);
    case '|': return datumOf(type, x | y);
    case '^': return datumOf(type, x ^ y);
    case '<': return datumOf(type, x << y);
    case '>': return datumOf(type, isSigned ? a >> y : x >> y);
    default: return datumOf(type, quotientOf(sign == "%", a, b, isSigned));
    }
}

} // namespace dpucheck::debug
