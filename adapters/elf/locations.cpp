#include "adapters/elf/locations.h"

#include "adapters/elf/elf_file.h"

#include <algorithm>

namespace dpucheck::adapters {
namespace {

using DwarfOps = std::span<const Dwarf_Op>;

constexpr unsigned kGeneralRegisters = 24;
constexpr unsigned kRegisterBytes = 4;

std::optional<std::int64_t> constantOf(const Dwarf_Op& op) {
    if (op.atom >= DW_OP_lit0 && op.atom <= DW_OP_lit31)
        return op.atom - DW_OP_lit0;
    if (op.atom >= DW_OP_const1u && op.atom <= DW_OP_consts)
        return static_cast<std::int64_t>(op.number);
    return std::nullopt;
}

/// The offset from r22, if the expression is r22 plus or minus constants.
std::optional<std::int32_t> frameOffsetOf(DwarfOps ops) {
    if (ops[0].atom != DW_OP_fbreg && ops[0].atom != DW_OP_breg22)
        return std::nullopt;
    std::uint64_t offset = ops[0].number;
    for (std::size_t at = 1; at < ops.size(); ++at) {
        const auto constant = constantOf(ops[at]);
        if (ops[at].atom == DW_OP_plus_uconst) {
            offset += ops[at].number;
        } else if (constant && at + 1 < ops.size() && ops[at + 1].atom == DW_OP_minus) {
            offset -= *constant;
            ++at;
        } else {
            return std::nullopt;
        }
    }
    const auto result = static_cast<std::int64_t>(offset);
    if (result < -std::int64_t{dpu::kMramBytes} || result > std::int64_t{dpu::kMramBytes})
        return std::nullopt;
    return static_cast<std::int32_t>(result);
}

void addResidence(engine::Local& local, std::span<const engine::PcRange> ranges, bool isConstant, std::int64_t value) {
    if (local.size == 0 || local.size > kRegisterBytes)
        return;
    for (const engine::PcRange& range : ranges)
        local.residences.push_back({range, isConstant, value});
}

void addLocation(engine::Local& local, DwarfOps ops, std::span<const engine::PcRange> ranges) {
    for (const engine::PcRange& range : ranges) {
        local.locations.push_back({range});
        for (const Dwarf_Op& op : ops)
            local.locations.back().operations.push_back({op.atom, op.number});
    }
    if (ops.size() > 1 && ops.back().atom == DW_OP_piece && ops.back().number == local.size)
        ops = ops.first(ops.size() - 1);
    if (ops.empty())
        return;
    const auto constant = constantOf(ops[0]);
    if (const auto offset = frameOffsetOf(ops)) {
        if (!local.frameOffset)
            local.frameOffset = offset;
    } else if (ops.size() == 1 && ops[0].atom >= DW_OP_reg0 && ops[0].atom < DW_OP_reg0 + kGeneralRegisters) {
        addResidence(local, ranges, false, ops[0].atom - DW_OP_reg0);
    } else if (constant && ops.size() == 2 && ops[1].atom == DW_OP_stack_value) {
        addResidence(local, ranges, true, *constant);
    }
}

/// The expression of a location that is no list.
std::optional<DwarfOps> singleExpression(Dwarf_Attribute* location) {
    Dwarf_Op* ops = nullptr;
    std::size_t count = 0;
    if (dwarf_getlocation(location, &ops, &count) != 0) {
        requireSoundDwarf(!location || dwarf_whatform(location) != DW_FORM_exprloc);
        return std::nullopt;
    }
    return DwarfOps(ops, count);
}

std::optional<Dwarf_Addr> addressOf(Dwarf_Attribute& location, const Dwarf_Op& op) {
    if (op.atom != DW_OP_addrx && op.atom != DW_OP_GNU_addr_index)
        return op.atom == DW_OP_addr ? std::optional(op.number) : std::nullopt;
    Dwarf_Attribute entry;
    Dwarf_Addr address = 0;
    requireSoundDwarf(dwarf_getlocation_attr(&location, &op, &entry) == 0 && dwarf_formaddr(&entry, &address) == 0);
    return address;
}

} // namespace

std::optional<StaticLocation> staticLocation(Dwarf_Die& variable) {
    Dwarf_Attribute location;
    const auto ops = singleExpression(dwarf_attr(&variable, DW_AT_location, &location));
    const std::optional<Dwarf_Addr> address = ops && !ops->empty() ? addressOf(location, ops->front()) : std::nullopt;
    if (!address)
        return std::nullopt;
    // Neither a part of a variable that was split up, nor a pointer whose value is a constant address.
    const bool isValue = ops->size() == 2 && ops->back().atom == DW_OP_stack_value;
    if (isValue || std::ranges::count(*ops, DW_OP_piece, &Dwarf_Op::atom) != 0)
        return std::nullopt;
    return StaticLocation{*address, ops->size() == 1};
}

void readLocation(Dwarf_Die& variable, engine::Local& local) {
    Dwarf_Attribute attribute;
    if (Dwarf_Sword value = 0; dwarf_formsdata(dwarf_attr(&variable, DW_AT_const_value, &attribute), &value) == 0)
        addLocation(local,
                    std::array{Dwarf_Op{DW_OP_consts, static_cast<Dwarf_Word>(value)}, Dwarf_Op{DW_OP_stack_value}},
                    local.scope);
    if (!dwarf_attr(&variable, DW_AT_location, &attribute))
        return;
    if (const auto ops = singleExpression(&attribute)) {
        addLocation(local, *ops, local.scope);
        local.alwaysInFrame = local.frameOffset.has_value();
        return;
    }
    Dwarf_Addr base = 0, begin = 0, end = 0;
    Dwarf_Op* ops = nullptr;
    std::size_t count = 0;
    std::ptrdiff_t next = 0;
    for (unsigned entries = 0; entries < dpu::kIramSlots; ++entries) {
        next = dwarf_getlocations(&attribute, next, &base, &begin, &end, &ops, &count);
        if (next <= 0)
            break;
        if (const engine::PcRange range = slotsOf(begin, end); range.begin < range.end)
            addLocation(local, {ops, count}, {&range, 1});
    }
}

std::vector<engine::PcRange> codeOf(Dwarf_Die& die) {
    std::vector<engine::PcRange> ranges;
    Dwarf_Addr base = 0, begin = 0, end = 0;
    std::ptrdiff_t next = 0;
    for (unsigned entries = 0; entries < dpu::kIramSlots; ++entries) {
        next = dwarf_ranges(&die, next, &base, &begin, &end);
        requireSoundDwarf(next >= 0);
        if (next == 0)
            break;
        if (const engine::PcRange range = slotsOf(begin, end); range.begin < range.end)
            ranges.push_back(range);
    }
    return ranges;
}

} // namespace dpucheck::adapters
