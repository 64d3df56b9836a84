#include "adapters/elf/line_table.h"

#include "adapters/elf/elf_file.h"

namespace dpucheck::adapters {

engine::SourcePoint LineTable::declaration(Dwarf_Die& die) {
    return pointOf(die, DW_AT_decl_file, DW_AT_decl_line, DW_AT_decl_column);
}

engine::SourcePoint LineTable::callSite(Dwarf_Die& die) {
    return pointOf(die, DW_AT_call_file, DW_AT_call_line, DW_AT_call_column);
}

engine::SourcePoint LineTable::rowAt(Dwarf_Die& unit, Dwarf_Addr address) {
    Dwarf_Line* row = dwarf_getsrc_die(&unit, address);
    const char* file = dwarf_linesrc(row, nullptr, nullptr);
    int line = 0;
    if (!file || dwarf_lineno(row, &line) != 0)
        return {};
    return {indexOf(unit, file), static_cast<std::uint32_t>(line)};
}

engine::SourcePoint LineTable::pointOf(Dwarf_Die& die, unsigned file, unsigned line, unsigned column) {
    // After link-time optimisation the attribute can be in another unit, with another list of files.
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    Dwarf_Die unit;
    Dwarf_Files* files = nullptr;
    if (dwarf_formudata(dwarf_attr_integrate(&die, file, &attribute), &number) != 0 ||
        !dwarf_cu_die(attribute.cu, &unit, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr) ||
        dwarf_getsrcfiles(&unit, &files, nullptr) != 0)
        return {};
    const char* name = dwarf_filesrc(files, number, nullptr, nullptr);
    requireSoundDwarf(name != nullptr);
    return {indexOf(unit, name), static_cast<std::uint32_t>(dieNumber(die, line).value_or(0)),
            static_cast<std::uint32_t>(dieNumber(die, column).value_or(0))};
}

std::uint32_t LineTable::indexOf(Dwarf_Die& unit, const char* file) {
    if (const auto known = byAddress_.find(file); known != byAddress_.end())
        return known->second;
    Dwarf_Attribute attribute;
    const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
    const std::string path = (std::filesystem::path(folder ? folder : "") / file).lexically_normal();
    const auto [entry, isNew] = byPath_.try_emplace(path, files_.size());
    if (isNew)
        files_.push_back(path);
    return byAddress_[file] = entry->second;
}

void LineTable::readRows(Dwarf_Die& unit, std::span<engine::SourcePoint> byPc, std::span<engine::Slot> code) {
    Dwarf_Lines* rows = nullptr;
    std::size_t count = 0;
    if (!dwarf_hasattr(&unit, DW_AT_stmt_list))
        return;
    requireSoundDwarf(dwarf_getsrclines(&unit, &rows, &count) == 0);
    for (std::size_t index = 0; index + 1 < count; ++index) {
        Dwarf_Line* row = dwarf_onesrcline(rows, index);
        Dwarf_Addr begin = 0, end = 0;
        bool endsSequence = false;
        int line = 0, column = 0;
        dwarf_lineaddr(row, &begin);
        dwarf_lineaddr(dwarf_onesrcline(rows, index + 1), &end);
        dwarf_lineendsequence(row, &endsSequence);
        dwarf_lineno(row, &line);
        dwarf_linecol(row, &column);
        const engine::PcRange range = slotsOf(begin, end);
        const char* file = dwarf_linesrc(row, nullptr, nullptr);
        if (endsSequence || range.begin >= range.end || line <= 0 || !file)
            continue;
        const engine::SourcePoint point{indexOf(unit, file), static_cast<std::uint32_t>(line),
                                        static_cast<std::uint32_t>(column)};
        for (dpu::Pc pc = range.begin; pc < range.end && pc < byPc.size(); ++pc)
            byPc[pc] = point;
        if (range.begin < code.size())
            code[range.begin].startsRow = true;
    }
}

} // namespace dpucheck::adapters
