#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace dpucheck::engine {

/// A position as the debug information gives it. Line 0 is "unknown", column 0 "somewhere on the line".
struct SourcePoint {
    std::uint32_t file = 0; ///< Index in Program::files.
    std::uint32_t line = 0;
    std::uint32_t column = 0;
};

/// A C type. A typedef or a `volatile` is a copy of the type behind it.
struct Type {
    enum class Kind : std::uint8_t { Opaque, Signed, Unsigned, Float, Pointer, Array, Struct, Union };
    enum class Style : std::uint8_t { Number, Boolean, Character, Function };
    struct Member {
        std::string name; ///< Empty for an anonymous member.
        std::uint32_t offset = 0;
        const Type* type = nullptr;
        SourcePoint declared;
        std::uint8_t bitOffset = 0; ///< Of a bit-field, in the byte at `offset`.
        std::uint8_t bitSize = 0;   ///< 0 unless it is a bit-field.
    };

    Kind kind = Kind::Opaque;
    std::uint32_t size = 0;
    const Type* element = nullptr; ///< Of an array; `int[2][3]` is an array of arrays.
    std::vector<Member> members;
    std::string name; ///< Empty for an array or a pointer that is no typedef.
    Style style = Style::Number;
    bool isVolatile = false;
    bool isUsers = false; ///< A `plain()` structure with members, that the user's source defines.
    std::uint32_t alignment = 0;
    std::vector<std::pair<std::string, std::int64_t>> enumerators;
    SourcePoint declared;         ///< Of a typedef.
    const Type* bare = nullptr;   ///< Of a copy: its original.
    const Type* target = nullptr; ///< Of a `plain()` pointer.

    const Type& plain() const { return bare != nullptr ? *bare : *this; }
    bool isScalar() const { return kind >= Kind::Signed && kind <= Kind::Pointer; }
    std::uint32_t length() const { return size / element->size; }
};

/// Whether two structures are one, although each unit of a program describes it anew.
bool isSameRecord(const Type& one, const Type& other);
/// The member of that name, after the anonymous ones that hold it. Empty if there is none.
std::vector<const Type::Member*> membersNamed(const Type& record, std::string_view name);

/// One level down from an array or structure: the element or member that holds a byte.
struct TypePart {
    const Type* type = nullptr;
    std::int64_t offset = 0;              ///< Of the byte, in the part.
    std::int64_t index = 0;               ///< Of an element.
    const Type::Member* member = nullptr; ///< Null for an element.
};

/// The parts that hold the byte at `offset`, outermost first. It stops at a union, which does not say what it holds,
/// and at padding. An offset outside an array gives an index outside it.
std::vector<TypePart> partsAt(const Type* type, std::int64_t offset);
/// The last of those parts if it is a scalar, else null.
const Type* scalarAt(const Type* type, std::int64_t offset);
/// What an array of any rank is made of; any other type itself.
const Type* innermostElement(const Type* type);

/// The low bytes of `bits`, extended as the type is.
std::int64_t numberOf(const Type& scalar, std::uint64_t bits);
/// A byte as it stands between these quotes.
std::string letterAsC(std::uint8_t letter, char quote);
/// A value of the type, as C would show it. Without a type, as a signed integer.
std::string valueAsC(const Type* type, std::uint64_t bits, unsigned size);

} // namespace dpucheck::engine
