#include "engine/program/program.h"

#include "base/text.h"
#include "dpu/runtime/names.h"

#include <algorithm>
#include <utility>

namespace dpucheck::engine {

bool Function::isOptimised() const {
    const auto isPlainScalar = [](const Local& local) { return local.type->kind < Type::Kind::Array; };
    // An optimised function keeps a scalar in its frame only if its address is taken, as that of a DMA's buffer is.
    return !std::ranges::all_of(locals, &Local::alwaysInFrame) ||
           std::ranges::none_of(locals, [&](const Local& local) { return isPlainScalar(local) && local.size <= 4; });
}

bool Program::hasVolatileMember(std::string_view wanted) const {
    return std::ranges::any_of(types, [&](const Type& type) {
        return std::ranges::any_of(
            type.members, [&](const Type::Member& member) { return member.name == wanted && member.type->isVolatile; });
    });
}

bool Program::isInlined(std::string_view function) const {
    return std::ranges::any_of(code, [&](const Slot& slot) {
        return slot.scopes.size() > 1 &&
               std::ranges::count(slot.scopes.begin(), slot.scopes.end() - 1, function, &Scope::function) != 0;
    });
}

unsigned Program::taskletCount() const {
    const auto count = std::ranges::count_if(stacks, [](const Stack& stack) { return stack.size != 0; });
    return count == 0 ? kMaxTasklets : count;
}

std::optional<std::int64_t> Program::constantNamed(std::string_view wanted) const {
    if (wanted == dpu::name::kTasklets)
        return taskletCount();
    std::optional<std::int64_t> found;
    for (const Type& type : types)
        for (const auto& [enumerator, value] : type.enumerators)
            if (enumerator == wanted && std::exchange(found, value).value_or(value) != value)
                return std::nullopt;
    return found;
}

const Function* Program::findFunction(std::string_view wanted) const {
    const auto found = std::ranges::find(functions, wanted, &Function::name);
    return found == functions.end() ? nullptr : &*found;
}

const Global* Program::findGlobal(std::string_view wanted) const {
    const auto found = std::ranges::find(globals, wanted, &Global::name);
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
