#pragma once

// Small conveniences over libdw's entries.

#include "engine/program/program.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

namespace dpucheck::adapters {

/// No compiler nests entries or types deeper; a damaged file might, without end.
constexpr unsigned kMaxDieDepth = 128;

template <typename Visit>
void forEachChild(Dwarf_Die& parent, const Visit& visit) {
    Dwarf_Die child;
    for (int status = dwarf_child(&parent, &child); status == 0; status = dwarf_siblingof(&child, &child))
        visit(child);
}

/// These three also look at the entry's abstract origin or declaration.
inline std::string_view dieName(Dwarf_Die& die) {
    const char* name = dwarf_diename(&die);
    return name ? name : "";
}

inline std::optional<std::uint64_t> dieNumber(Dwarf_Die& die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    if (dwarf_formudata(dwarf_attr_integrate(&die, name, &attribute), &value) != 0)
        return std::nullopt;
    return value;
}

inline std::optional<Dwarf_Die> dieType(Dwarf_Die& die) {
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    if (!dwarf_formref_die(dwarf_attr_integrate(&die, DW_AT_type, &attribute), &type))
        return std::nullopt;
    return type;
}

} // namespace dpucheck::adapters
