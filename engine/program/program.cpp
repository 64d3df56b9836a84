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
    constexpr int kDeepest = 16; // The types of a damaged file can contain themselves.
    std::string path = variable.name;
    const Type* type = variable.type;
    for (int depth = 0; type != nullptr && depth < kDeepest; ++depth) {
        if (offset == 0 && size >= type->size)
            break;
        if (type->kind == Type::Kind::Array && type->element != nullptr && type->element->size != 0) {
            const std::int64_t stride = type->element->size;
            const std::int64_t index = offset >= 0 ? offset / stride : -((stride - 1 - offset) / stride);
            path += base::concat('[', index, ']');
            offset -= index * stride;
            type = type->element;
        } else if (type->kind == Type::Kind::Struct) {
            const auto member = std::ranges::find_if(type->members, [&](const Type::Member& candidate) {
                return candidate.type != nullptr && offset >= candidate.offset &&
                       offset < std::int64_t{candidate.offset} + candidate.type->size;
            });
            if (member == type->members.end())
                break;
            if (!member->name.empty())
                path += base::concat('.', member->name);
            offset -= member->offset;
            type = member->type;
        } else {
            break;
        }
    }
    return path;
}

} // namespace dpucheck::engine
