#include "engine/code/anchorer.h"

#include <cstring>

namespace dpucheck::engine {
namespace {

bool isArray(const Global& global) {
    return global.is(Type::Kind::Array);
}

bool holdsPointers(const Global& global) {
    const Type* type = isArray(global) ? global.type->element : global.type;
    return type != nullptr && type->kind == Type::Kind::Pointer;
}

} // namespace

const Global* Anchorer::startingAt(Space space, Address address) const {
    const Global* global = program_.globalAt(space, address);
    return global != nullptr && global->address == address ? global : nullptr;
}

/// The array whose base this could be with a small index folded in, as in `a[i - 1]`.
const Global* Anchorer::arrayJustAfter(Pc pc, Address address) const {
    constexpr Address kLargestBias = 16;
    for (Address bias = 1; bias <= kLargestBias && address < kWramBytes && code_.at(pc).isUsers; ++bias) {
        const Global* array = startingAt(Space::Wram, address + bias);
        if (array != nullptr && !array->runtime && isArray(*array) && array->type->element != nullptr &&
            array->type->element->size != 0 && bias % array->type->element->size == 0)
            return array;
    }
    return nullptr;
}

Tag Anchorer::ofConstant(Pc pc, std::uint32_t constant) {
    AddressAnchor anchor{pc, startingAt(Space::Wram, constant), startingAt(Space::Mram, constant)};
    anchor.mramHeap = constant == program_.mramHeapStart;
    if (constant == 0) // Every zero carries this tag, which has a purpose only if what starts MRAM is the user's.
        return anchor.mramHeap || (anchor.mram != nullptr && !anchor.mram->runtime) ? add(kZeroTag, anchor) : 0;
    if (const Tag tag = add(kWeakTag, anchor))
        return tag;
    const Global* array = arrayJustAfter(pc, constant);
    return array != nullptr ? add(kInteriorTag, {.pc = pc, .wram = array, .exact = false})
                            : ofNamelessData(pc, constant);
}

bool Anchorer::startsVariable(std::uint32_t constant) const {
    return startingAt(Space::Wram, constant) != nullptr;
}

Tag Anchorer::ofOffset(Pc pc, std::uint32_t offset, bool indexed) {
    const Global* global = program_.globalAt(Space::Wram, offset);
    const bool starts = global != nullptr && global->address == offset;
    if (const Global* array = indexed && !(starts && isArray(*global)) ? arrayJustAfter(pc, offset) : nullptr)
        return add(kInteriorTag, {.pc = pc, .wram = array, .exact = false});
    if (global == nullptr)
        return ofNamelessData(pc, offset);
    return add(starts ? kWeakTag : kInteriorTag, {.pc = pc, .wram = global, .exact = starts});
}

std::vector<std::pair<Address, Tag>> Anchorer::ofInitialData() {
    std::vector<std::pair<Address, Tag>> pointers;
    for (const Global& global : program_.globals) {
        if (global.space != Space::Wram || global.runtime || !holdsPointers(global))
            continue;
        const std::size_t end = std::min<std::size_t>(global.address + global.size, program_.data.size());
        for (Address at = global.address; at + 4 <= end; at += 4) {
            std::uint32_t pointer = 0;
            std::memcpy(&pointer, &program_.data[at], sizeof pointer);
            if (const Tag tag = pointer != 0 ? ofConstant(0, pointer) : 0)
                pointers.emplace_back(at, tag);
        }
    }
    return pointers;
}

/// String literals, constant tables and the cache slots are no objects. Their tag only keeps accesses on the quick
/// path.
Tag Anchorer::ofNamelessData(Pc pc, Address address) {
    Span stretch = program_.cacheSlots;
    if (!stretch.overlaps(spanOf(Space::Wram, address, 1))) {
        stretch = {Space::Wram, kNullBytes, static_cast<std::int64_t>(program_.data.size())};
        const auto exclude = [&](std::int64_t begin, std::int64_t size) {
            if (begin > address)
                stretch.end = std::min(stretch.end, begin);
            else
                stretch.begin = std::max(stretch.begin, begin + size);
        };
        for (const Global& global : program_.globals)
            if (global.space == Space::Wram)
                exclude(global.address, global.size);
        for (const Program::Stack& stack : program_.stacks)
            exclude(stack.base, stack.size);
    }
    const bool inside = stretch.overlaps(spanOf(Space::Wram, address, 1));
    return inside ? objects_.addAnchor(kInteriorTag, {.pc = pc}, stretch, ObjectTable::kEveryone) : 0;
}

Tag Anchorer::add(Tag strength, AddressAnchor anchor) {
    // In user code that is a number or a member's offset, and a null pointer must not pass for the runtime's variable.
    if (anchor.wram != nullptr && anchor.wram->runtime && code_.at(anchor.pc).isUsers)
        anchor.wram = nullptr;
    if (anchor.wram == nullptr && anchor.mram == nullptr && !anchor.mramHeap)
        return 0;
    const bool watched = anchor.wram != nullptr && code_.watches(*anchor.wram);
    const Span own = anchor.wram != nullptr ? spanOf(Space::Wram, anchor.wram->address, anchor.wram->size) : Span{};
    return objects_.addAnchor(strength, anchor, own, watched ? 0 : ObjectTable::kEveryone);
}

} // namespace dpucheck::engine
