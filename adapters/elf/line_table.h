#pragma once

#include "adapters/elf/die.h"

#include <span>
#include <unordered_map>

namespace dpucheck::adapters {

/// Reads source positions, and lists the files that they name in a program.
class LineTable {
public:
    explicit LineTable(std::vector<std::string>& files) : files_(files) {}

    engine::SourcePoint declaration(Dwarf_Die& die);
    /// Where an inlined call was made.
    engine::SourcePoint callSite(Dwarf_Die& die);
    engine::SourcePoint rowAt(Dwarf_Die& unit, Dwarf_Addr address);
    /// Sets the position of each pc that the unit has a row for, and marks the slots at which rows start.
    void readRows(Dwarf_Die& unit, std::span<engine::SourcePoint> byPc, std::span<engine::Slot> code);
    /// Empty for an unknown position.
    std::string_view fileOf(const engine::SourcePoint& point) const {
        return point.line == 0 ? std::string_view() : files_[point.file];
    }

private:
    engine::SourcePoint pointOf(Dwarf_Die& die, unsigned file, unsigned line, unsigned column);
    std::uint32_t indexOf(Dwarf_Die& unit, const char* file);

    std::vector<std::string>& files_;
    std::unordered_map<const char*, std::uint32_t> byAddress_; ///< libdw hands out one string for each unit and file.
    std::unordered_map<std::string, std::uint32_t> byPath_;
};

} // namespace dpucheck::adapters
