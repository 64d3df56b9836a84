#include "engine/program/program.h"

#include "base/text.h"

#include <algorithm>

namespace dpucheck::engine {

const Function* Program::findFunction(std::string_view name) const {
    const auto found = std::ranges::find(functions, name, &Function::name);
    return found == functions.end() ? nullptr : &*found;
}

const Global* Program::findGlobal(std::string_view name) const {
    const auto found = std::ranges::find(globals, name, &Global::name);
    return found == globals.end() ? nullptr : &*found;
}

const Global* Program::globalAt(Space space, Address address) const {
    const auto after = std::ranges::upper_bound(globals, std::pair(space, address), {}, [](const Global& global) {
        return std::pair(global.space, global.address);
    });
    if (after == globals.begin())
        return nullptr;
    const Global& global = *std::prev(after);
    return global.space == space && address - global.address < global.size ? &global : nullptr;
}

std::string pathWithin(const Variable& variable, std::int64_t offset, std::uint32_t size) {
    std::string path = variable.name;
    const Type* whole = variable.type;
    for (const TypePart& part : partsAt(whole, offset)) {
        if (offset == 0 && size >= whole->size)
            break;
        if (part.member == nullptr)
            path += base::concat('[', part.index, ']');
        else if (!part.member->name.empty())
            path += base::concat('.', part.member->name);
        whole = part.type;
        offset = part.offset;
    }
    return path;
}

} // namespace dpucheck::engine
