#include "adapters/elf/type_reader.h"

namespace dpucheck::adapters {
namespace {

constexpr std::uint32_t kPointerBytes = 4;

engine::Type::Kind kindOfEncoding(std::uint64_t encoding) {
    switch (encoding) {
    case DW_ATE_signed:
    case DW_ATE_signed_char: return engine::Type::Kind::Signed;
    case DW_ATE_unsigned:
    case DW_ATE_unsigned_char:
    case DW_ATE_boolean: return engine::Type::Kind::Unsigned;
    case DW_ATE_float: return engine::Type::Kind::Float;
    default: return engine::Type::Kind::Opaque;
    }
}

/// 0 for a flexible array.
std::uint64_t lengthOf(Dwarf_Die& subrange) {
    std::uint64_t length = dieNumber(subrange, DW_AT_count).value_or(0);
    if (const auto last = dieNumber(subrange, DW_AT_upper_bound))
        length = *last + 1;
    return length <= engine::kMramBytes ? length : 0;
}

} // namespace

TypeReader::Result TypeReader::typeOf(Dwarf_Die& owner, unsigned depth) {
    std::optional<Dwarf_Die> die = dieType(owner);
    if (!die || depth > kMaxDieDepth)
        return {opaque_};
    // A type that contains itself meets this placeholder.
    const auto [entry, isNew] = known_.try_emplace(die->addr, Result{opaque_});
    Result& result = entry->second;
    if (isNew)
        result = convert(*die, depth + 1);
    return result;
}

TypeReader::Result TypeReader::convert(Dwarf_Die& die, unsigned depth) {
    const std::uint64_t stated = dieNumber(die, DW_AT_byte_size).value_or(0);
    const std::uint32_t size = stated <= engine::kMramBytes ? stated : 0;
    switch (dwarf_tag(&die)) {
    case DW_TAG_atomic_type:
    case DW_TAG_volatile_type: return {typeOf(die, depth).type, true};
    case DW_TAG_typedef:
    case DW_TAG_const_type:
    case DW_TAG_restrict_type: return typeOf(die, depth);
    case DW_TAG_enumeration_type:
        return dieType(die) ? typeOf(die, depth) : Result{keep({engine::Type::Kind::Signed, size})};
    case DW_TAG_base_type: return {keep({kindOfEncoding(dieNumber(die, DW_AT_encoding).value_or(0)), size})};
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type: return {keep({engine::Type::Kind::Pointer, kPointerBytes})};
    case DW_TAG_array_type: return array(die, depth);
    case DW_TAG_class_type:
    case DW_TAG_structure_type: return record(die, engine::Type::Kind::Struct, size, depth);
    case DW_TAG_union_type: return record(die, engine::Type::Kind::Union, size, depth);
    default: return {keep({engine::Type::Kind::Opaque, size})};
    }
}

TypeReader::Result TypeReader::array(Dwarf_Die& die, unsigned depth) {
    std::vector<std::uint64_t> lengths;
    forEachChild(die, [&](Dwarf_Die& child) {
        if (dwarf_tag(&child) == DW_TAG_subrange_type)
            lengths.push_back(lengthOf(child));
    });
    if (lengths.empty() || lengths.size() > kMaxDieDepth)
        return {opaque_};
    Result result = typeOf(die, depth);
    for (auto length = lengths.rbegin(); length != lengths.rend(); ++length) {
        const std::uint64_t size = *length * result.type->size;
        if (result.type->size == 0 || size > engine::kMramBytes)
            return {opaque_, result.isVolatile};
        result.type = keep({engine::Type::Kind::Array, static_cast<std::uint32_t>(size), result.type});
    }
    return result;
}

TypeReader::Result TypeReader::record(Dwarf_Die& die, engine::Type::Kind kind, std::uint32_t size, unsigned depth) {
    engine::Type type{kind, size};
    bool isVolatile = false;
    forEachChild(die, [&](Dwarf_Die& child) {
        if (dwarf_tag(&child) != DW_TAG_member)
            return;
        const Result member = typeOf(child, depth);
        isVolatile = isVolatile || member.isVolatile;
        const std::uint64_t offset = dieNumber(child, DW_AT_data_member_location).value_or(0);
        if (!dwarf_hasattr(&child, DW_AT_bit_size) && offset <= size)
            type.members.push_back({std::string(dieName(child)), static_cast<std::uint32_t>(offset), member.type});
    });
    return {keep(std::move(type)), isVolatile};
}

} // namespace dpucheck::adapters
