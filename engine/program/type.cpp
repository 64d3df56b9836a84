#include "engine/program/type.h"

#include "base/text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <optional>

namespace dpucheck::engine {
namespace {

constexpr std::size_t kDeepestType = 16; // The types of a damaged file can contain themselves.

std::optional<TypePart> partAt(const Type& type, std::int64_t offset) {
    if (type.kind == Type::Kind::Array && type.element != nullptr && type.element->size != 0) {
        const std::int64_t stride = type.element->size;
        const std::int64_t index = offset >= 0 ? offset / stride : -((stride - 1 - offset) / stride);
        return TypePart{type.element, offset - index * stride, index};
    }
    if (type.kind == Type::Kind::Struct)
        for (const Type::Member& member : type.members)
            if (member.bitSize == 0 && offset >= member.offset && offset - member.offset < member.type->size)
                return TypePart{member.type, offset - member.offset, 0, &member};
    return std::nullopt;
}

} // namespace

bool isSameRecord(const Type& one, const Type& other) {
    return one.size == other.size && !one.members.empty() &&
           std::ranges::equal(one.members, other.members, [](const Type::Member& a, const Type::Member& b) {
               return a.offset == b.offset && a.name == b.name;
           });
}

std::vector<const Type::Member*> membersNamed(const Type& record, std::string_view name) {
    for (const Type::Member& member : record.members) {
        if (member.name == name)
            return {&member};
        if (std::vector inner =
                member.name.empty() ? membersNamed(*member.type, name) : std::vector<const Type::Member*>();
            !inner.empty()) {
            inner.insert(inner.begin(), &member);
            return inner;
        }
    }
    return {};
}

std::vector<TypePart> partsAt(const Type* type, std::int64_t offset) {
    std::vector<TypePart> parts;
    while (type != nullptr && parts.size() < kDeepestType) {
        const std::optional<TypePart> part = partAt(*type, offset);
        if (!part)
            break;
        parts.push_back(*part);
        type = part->type;
        offset = part->offset;
    }
    return parts;
}

const Type* scalarAt(const Type* type, std::int64_t offset) {
    if (const std::vector<TypePart> parts = partsAt(type, offset); !parts.empty())
        type = parts.back().type;
    return type != nullptr && type->kind < Type::Kind::Array ? type : nullptr;
}

const Type* innermostElement(const Type* type) {
    for (std::size_t depth = 0; type != nullptr && type->kind == Type::Kind::Array && depth < kDeepestType; ++depth)
        type = type->element;
    return type;
}

std::int64_t numberOf(const Type& scalar, std::uint64_t bits) {
    const unsigned spare = 64 - 8 * std::clamp(scalar.size, 1U, 8U);
    return scalar.kind == Type::Kind::Signed ? static_cast<std::int64_t>(bits << spare) >> spare
                                             : static_cast<std::int64_t>(bits << spare >> spare);
}

std::string letterAsC(std::uint8_t letter, char quote) {
    if (letter == '\n' || letter == '\t')
        return letter == '\n' ? "\\n" : "\\t";
    if (letter < ' ' || letter > '~')
        return base::concat('\\', letter / 64, letter / 8 % 8, letter % 8);
    return base::concat(static_cast<char>(letter) == quote || letter == '\\' ? "\\" : "", static_cast<char>(letter));
}

std::string valueAsC(const Type* type, std::uint64_t bits, unsigned size) {
    const unsigned spare = 64 - 8 * size;
    const Type::Kind kind = type != nullptr && type->size == size ? type->kind : Type::Kind::Signed;
    bits = bits << spare >> spare;
    if (kind == Type::Kind::Float && size >= 4) {
        std::array<char, 32> text{};
        char* end =
            size == 4
                ? std::to_chars(text.begin(), text.end(), std::bit_cast<float>(static_cast<std::uint32_t>(bits))).ptr
                : std::to_chars(text.begin(), text.end(), std::bit_cast<double>(bits)).ptr;
        return {text.data(), end};
    }
    if (type != nullptr && type->size == size) {
        for (const auto& [name, value] : type->enumerators)
            if (static_cast<std::uint64_t>(value) << spare >> spare == bits)
                return name;
        if (type->style == Type::Style::Boolean && bits <= 1)
            return bits != 0 ? "true" : "false";
        if (type->style == Type::Style::Character)
            return base::concat(numberOf(*type, bits), " '", letterAsC(bits, '\''), '\'');
    }
    if (kind == Type::Kind::Pointer)
        return base::hex(bits);
    return kind == Type::Kind::Unsigned ? base::concat(bits)
                                        : base::concat(static_cast<std::int64_t>(bits << spare) >> spare);
}

} // namespace dpucheck::engine
