#pragma once

#include "adapters/elf/die.h"

#include <unordered_map>

namespace dpucheck {

/// Turns DWARF types into a program's, each once. What it makes never has a cycle, and no array of empty elements.
class TypeReader {
public:
    struct Result {
        const Type* type = nullptr; ///< Never null: what cannot be read is opaque.
        bool isVolatile = false;
    };

    explicit TypeReader(std::deque<Type>& storage) : storage_(storage), opaque_(&storage.emplace_back()) {}

    /// The type of a variable, member or other entry that has one.
    Result typeOf(Dwarf_Die& owner, unsigned depth = 0);

private:
    Result convert(Dwarf_Die& die, unsigned depth);
    Result array(Dwarf_Die& die, unsigned depth);
    Result record(Dwarf_Die& die, Type::Kind kind, std::uint32_t size, unsigned depth);
    const Type* keep(Type type) { return &storage_.emplace_back(std::move(type)); }

    std::deque<Type>& storage_;
    const Type* opaque_;
    std::unordered_map<const void*, Result> known_;
};

} // namespace dpucheck
