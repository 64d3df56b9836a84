#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace dpucheck::engine {

/// A C type, without its typedefs and qualifiers.
struct Type {
    enum class Kind : std::uint8_t { Opaque, Signed, Unsigned, Float, Pointer, Array, Struct, Union };
    struct Member {
        std::string name; ///< Empty for an anonymous member.
        std::uint32_t offset = 0;
        const Type* type = nullptr;
    };

    Kind kind = Kind::Opaque;
    std::uint32_t size = 0;
    const Type* element = nullptr; ///< Of an array; `int[2][3]` is an array of arrays.
    std::vector<Member> members;   ///< Bit-fields are left out.
};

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

/// A value of the type, as C would show it. Without a type, as a signed integer.
std::string valueAsC(const Type* type, std::uint64_t bits, unsigned size);

} // namespace dpucheck::engine
