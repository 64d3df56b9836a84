#pragma once

#include "adapters/elf/die.h"

#include <unordered_map>

namespace dpucheck::adapters {

/// Turns DWARF types into a program's, each once. What it makes never has a cycle, and no array of empty elements.
class TypeReader {
public:
    struct Result {
        const engine::Type* type = nullptr; ///< Never null: what cannot be read is opaque.
        bool isVolatile = false;
    };

    explicit TypeReader(std::deque<engine::Type>& storage) : storage_(storage), opaque_(&storage.emplace_back()) {}

    /// The type of a variable, member or other entry that has one.
    Result typeOf(Dwarf_Die& owner, unsigned depth = 0);

private:
    Result convert(Dwarf_Die& die, unsigned depth);
    Result array(Dwarf_Die& die, unsigned depth);
    Result record(Dwarf_Die& die, engine::Type::Kind kind, std::uint32_t size, unsigned depth);
    const engine::Type* keep(engine::Type type) { return &storage_.emplace_back(std::move(type)); }

    std::deque<engine::Type>& storage_;
    const engine::Type* opaque_;
    std::unordered_map<const void*, Result> known_;
};

} // namespace dpucheck::adapters
