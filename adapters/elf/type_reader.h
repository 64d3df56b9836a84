#pragma once

#include "adapters/elf/line_table.h"
#include "engine/program/program.h"

#include <elfutils/libdw.h>
#include <unordered_map>

namespace dpucheck::adapters {

/// Turns DWARF types into a program's, each once. What it makes has no cycle but through pointers, and no array of
/// empty elements.
class TypeReader {
public:
    TypeReader(engine::Program& program, LineTable& lines)
        : program_(program), lines_(lines), opaque_(&program.types.emplace_back()) {}

    /// The type of a variable, member or other entry that has one. Never null: what cannot be read is opaque.
    const engine::Type* typeOf(Dwarf_Die& owner, unsigned depth = 0);
    /// Of an entry that is a type.
    const engine::Type* read(Dwarf_Die& die, unsigned depth = 0);
    /// Call at last, to fill in what pointers point at.
    void followPointers();

private:
    const engine::Type* convert(Dwarf_Die& die, unsigned depth);
    engine::Type* variantOf(Dwarf_Die& die, unsigned depth);
    const engine::Type* scalar(Dwarf_Die& die, std::uint32_t size);
    const engine::Type* enumeration(Dwarf_Die& die, std::uint32_t size, unsigned depth);
    const engine::Type* array(Dwarf_Die& die, unsigned depth);
    const engine::Type* record(Dwarf_Die& die, engine::Type::Kind kind, std::uint32_t size, unsigned depth);
    engine::Type* keep(engine::Type type) { return &program_.types.emplace_back(std::move(type)); }

    engine::Program& program_;
    LineTable& lines_;
    const engine::Type* opaque_;
    std::unordered_map<const void*, const engine::Type*> known_;
    std::vector<std::pair<engine::Type*, Dwarf_Die>> pointers_;
};

} // namespace dpucheck::adapters
