#include "adapters/elf/type_reader.h"

#include "adapters/elf/die.h"
#include "base/text.h"

namespace dpucheck::adapters {
namespace {

using engine::Type;

constexpr std::uint32_t kPointerBytes = 4;

/// 0 for a flexible array.
std::uint64_t lengthOf(Dwarf_Die& subrange) {
    std::uint64_t length = dieNumber(subrange, DW_AT_count).value_or(0);
    if (const auto last = dieNumber(subrange, DW_AT_upper_bound))
        length = *last + 1;
    return length <= dpu::kMramBytes ? length : 0;
}

std::string taggedName(std::string_view keyword, Dwarf_Die& die) {
    return base::concat(keyword, ' ', dieName(die).empty() ? "{...}" : dieName(die));
}

/// Up to DWARF 4 a bit-field is counted from the top of a storage unit, and later from the start of its structure.
void placeBitField(Dwarf_Die& die, Type::Member& member, std::uint64_t bits) {
    std::uint64_t first = dieNumber(die, DW_AT_data_bit_offset).value_or(0);
    if (const auto fromTop = dieNumber(die, DW_AT_bit_offset))
        first = 8 * (member.offset + dieNumber(die, DW_AT_byte_size).value_or(member.type->size)) - *fromTop - bits;
    member.offset = first / 8;
    member.bitOffset = first % 8;
    member.bitSize = std::clamp<std::uint64_t>(bits, 1, 64);
}

} // namespace

const Type* TypeReader::typeOf(Dwarf_Die& owner, unsigned depth) {
    std::optional<Dwarf_Die> die = dieType(owner);
    return die && depth <= kMaxDieDepth ? read(*die, depth) : opaque_;
}

const Type* TypeReader::read(Dwarf_Die& die, unsigned depth) {
    // A type that contains itself meets this placeholder.
    const auto [entry, isNew] = known_.try_emplace(die.addr, opaque_);
    const Type*& type = entry->second;
    if (isNew)
        type = convert(die, depth + 1);
    return type;
}

void TypeReader::followPointers() {
    while (!pointers_.empty()) {
        auto [pointer, die] = pointers_.back();
        pointers_.pop_back();
        pointer->target = typeOf(die);
    }
}

const Type* TypeReader::convert(Dwarf_Die& die, unsigned depth) {
    const std::uint64_t stated = dieNumber(die, DW_AT_byte_size).value_or(0);
    const std::uint32_t size = stated <= dpu::kMramBytes ? stated : 0;
    switch (dwarf_tag(&die)) {
    case DW_TAG_atomic_type:
    case DW_TAG_volatile_type: {
        Type* type = variantOf(die, depth);
        type->isVolatile = true;
        return type;
    }
    case DW_TAG_typedef: {
        Type* type = variantOf(die, depth);
        type->name = dieName(die);
        type->declared = lines_.declaration(die);
        type->alignment = std::max<std::uint32_t>(type->alignment, dieNumber(die, DW_AT_alignment).value_or(0));
        return type;
    }
    case DW_TAG_const_type:
    case DW_TAG_restrict_type: return typeOf(die, depth);
    case DW_TAG_enumeration_type: return enumeration(die, size, depth);
    case DW_TAG_base_type: return scalar(die, size);
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
        return pointers_.emplace_back(keep({.kind = Type::Kind::Pointer, .size = kPointerBytes}), die).first;
    case DW_TAG_array_type: return array(die, depth);
    case DW_TAG_class_type:
    case DW_TAG_structure_type: return record(die, Type::Kind::Struct, size, depth);
    case DW_TAG_union_type: return record(die, Type::Kind::Union, size, depth);
    case DW_TAG_subroutine_type: return keep({.name = "function", .style = Type::Style::Function});
    default: return keep({Type::Kind::Opaque, size});
    }
}

Type* TypeReader::variantOf(Dwarf_Die& die, unsigned depth) {
    const Type* original = typeOf(die, depth);
    Type* variant = keep(*original);
    variant->bare = &original->plain();
    return variant;
}

const Type* TypeReader::scalar(Dwarf_Die& die, std::uint32_t size) {
    Type type{.size = size, .name = std::string(dieName(die)), .alignment = size};
    const std::uint64_t encoding = dieNumber(die, DW_AT_encoding).value_or(0);
    if (encoding == DW_ATE_signed || encoding == DW_ATE_signed_char)
        type.kind = Type::Kind::Signed;
    else if (encoding == DW_ATE_unsigned || encoding == DW_ATE_unsigned_char || encoding == DW_ATE_boolean)
        type.kind = Type::Kind::Unsigned;
    else if (encoding == DW_ATE_float)
        type.kind = Type::Kind::Float;
    type.style = encoding == DW_ATE_boolean ? Type::Style::Boolean
                 : type.name == "char"      ? Type::Style::Character
                                            : Type::Style::Number;
    return keep(std::move(type));
}

const Type* TypeReader::enumeration(Dwarf_Die& die, std::uint32_t size, unsigned depth) {
    const bool isUnsigned = dieType(die) && typeOf(die, depth)->kind == Type::Kind::Unsigned;
    Type type{.kind = isUnsigned ? Type::Kind::Unsigned : Type::Kind::Signed,
              .size = size,
              .name = taggedName("enum", die),
              .alignment = size};
    forEachChild(die, [&](Dwarf_Die& child) {
        if (const auto value = dieNumber(child, DW_AT_const_value); value && dwarf_tag(&child) == DW_TAG_enumerator)
            type.enumerators.emplace_back(dieName(child), *value);
    });
    return keep(std::move(type));
}

const Type* TypeReader::array(Dwarf_Die& die, unsigned depth) {
    std::vector<std::uint64_t> lengths;
    forEachChild(die, [&](Dwarf_Die& child) {
        if (dwarf_tag(&child) == DW_TAG_subrange_type)
            lengths.push_back(lengthOf(child));
    });
    if (lengths.empty() || lengths.size() > kMaxDieDepth)
        return opaque_;
    const Type* type = typeOf(die, depth);
    for (auto length = lengths.rbegin(); length != lengths.rend(); ++length) {
        const std::uint64_t size = *length * type->size;
        if (type->size == 0 || size > dpu::kMramBytes)
            return opaque_;
        type = keep({.kind = Type::Kind::Array,
                     .size = static_cast<std::uint32_t>(size),
                     .element = type,
                     .alignment = type->alignment});
    }
    return type;
}

const Type* TypeReader::record(Dwarf_Die& die, Type::Kind kind, std::uint32_t size, unsigned depth) {
    Type type{.kind = kind,
              .size = size,
              .name = taggedName(kind == Type::Kind::Union ? "union" : "struct", die),
              .alignment = static_cast<std::uint32_t>(dieNumber(die, DW_AT_alignment).value_or(0))};
    forEachChild(die, [&](Dwarf_Die& child) {
        const std::uint64_t offset = dieNumber(child, DW_AT_data_member_location).value_or(0);
        if (dwarf_tag(&child) != DW_TAG_member || offset > size)
            return;
        Type::Member member{std::string(dieName(child)), static_cast<std::uint32_t>(offset), typeOf(child, depth),
                            lines_.declaration(child)};
        if (const auto bits = dieNumber(child, DW_AT_bit_size))
            placeBitField(child, member, *bits);
        type.alignment =
            std::max<std::uint32_t>({type.alignment, member.type->alignment,
                                     static_cast<std::uint32_t>(dieNumber(child, DW_AT_alignment).value_or(0))});
        if (member.offset <= size)
            type.members.push_back(std::move(member));
    });
    return keep(std::move(type));
}

} // namespace dpucheck::adapters
