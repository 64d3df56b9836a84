#pragma once

// Small conveniences over libdw's entries.

#include "engine/program/program.h"

#include "base/error.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

namespace dpucheck::adapters {

/// No compiler nests entries or types deeper; a damaged file might, without end.
constexpr unsigned kMaxDieDepth = 128;

/// Throws Error, with libdw's last cause.
inline void requireSoundDwarf(bool isSound) {
    if (!isSound)
        throw base::Error(dwarf_errmsg(-1));
}

template <typename Visit>
void forEachChild(Dwarf_Die& parent, const Visit& visit) {
    Dwarf_Die child;
    int status = dwarf_child(&parent, &child);
    for (; status == 0; status = dwarf_siblingof(&child, &child)) {
        requireSoundDwarf(dwarf_tag(&child) != 0);
        visit(child);
    }
    requireSoundDwarf(status > 0);
}

/// These three also look at the entry's abstract origin or declaration.
inline std::string_view dieName(Dwarf_Die& die) {
    const char* name = dwarf_diename(&die);
    requireSoundDwarf(name || !dwarf_hasattr(&die, DW_AT_name));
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
    if (!dwarf_attr_integrate(&die, DW_AT_type, &attribute))
        return std::nullopt;
    requireSoundDwarf(dwarf_formref_die(&attribute, &type) && dwarf_tag(&type) != 0);
    return type;
}

} // namespace dpucheck::adapters
