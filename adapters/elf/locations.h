#pragma once

#include "adapters/elf/die.h"

namespace dpucheck::adapters {

struct StaticLocation {
    std::uint64_t address = 0; ///< In the ELF.
    bool whole = false;        ///< The bytes there are the variable, not something that it is computed from.
};

/// Where a variable with static storage is.
std::optional<StaticLocation> staticLocation(Dwarf_Die& variable);

/// Fills in the frame offset and residences of `local`, whose size and scope are set.
void readLocation(Dwarf_Die& variable, engine::Local& local);

/// The live code of a function, block or inlined call.
std::vector<engine::PcRange> codeOf(Dwarf_Die& die);

} // namespace dpucheck::adapters
