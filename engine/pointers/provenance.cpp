#include "engine/pointers/provenance.h"

#include "engine/replay/core.h"

namespace dpucheck::engine {
namespace {

/// Without the source's word, a constant is believed only this far from its variable.
constexpr std::int64_t kNear = 64;

Object objectOf(const Global& global) {
    return {.kind = Object::Kind::Global,
            .space = global.space,
            .address = global.address,
            .size = global.size,
            .variable = &global};
}

Object wholeStack(const Tasklet& owner) {
    return {.kind = Object::Kind::Stack, .owner = owner.id, .address = owner.stack.base, .size = owner.stack.size};
}

Object stackObjectAt(const Core& core, const Tasklet& owner, Address address) {
    Object object = wholeStack(owner);
    Pc pc = owner.nextPc();
    for (auto frame = owner.frames.rbegin(); frame != owner.frames.rend(); pc = pcOf(frame++->call)) {
        if (address - frame->base >= frame->size)
            continue;
        object.born = frame->entry;
        object.address = frame->base;
        object.size = frame->size;
        const Address pointer = frame->base + (core.code.at(pcOf(frame->entry)).movesStackPointer ? frame->size : 0);
        const Function* function = core.program->code[pcOf(frame->entry)].function;
        if (const Local* local =
                function != nullptr ? localAt(*function, std::int64_t{address} - pointer, pc) : nullptr) {
            object.variable = local;
            object.address = pointer + local->frameOffset.value_or(0);
            object.size = local->size;
        }
        break;
    }
    return object;
}

bool isAboveLiveFrames(const Core& core, const Tasklet& owner, Address address) {
    if (owner.frames.empty())
        return owner.ranMain;
    const CallFrame& top = owner.frames.back();
    return core.code.at(pcOf(top.entry)).frameKnown &&
           address >= std::max(top.base + top.size, owner.registers[kStackPointer].bits);
}

Referent byMemoryMap(const Core& core, const Span& access) {
    Object object = objectAt(core, access.space, access.begin);
    if (object.kind == Object::Kind::Stack) {
        const Tasklet& owner = core.tasklets[object.owner];
        object.dead = isAboveLiveFrames(core, owner, access.begin);
        return {object, owner.stackSpan()};
    }
    const bool isRuntimes = object.kind == Object::Kind::Global && static_cast<const Global*>(object.variable)->runtime;
    return {object, isRuntimes ? access : spanOf(object)};
}

bool isKind(const Variable& variable, Type::Kind kind) {
    return variable.type != nullptr && variable.type->kind == kind;
}

/// If so, an expression that starts with the variable's name can end up anywhere: `table[i]->next`.
bool mayHoldPointers(const Type* type) {
    for (int depth = 0; type != nullptr && type->kind == Type::Kind::Array && depth < 16; ++depth)
        type = type->element;
    return type == nullptr || type->kind < Type::Kind::Signed || type->kind > Type::Kind::Float;
}

Verdict askSource(const Core& core, Pc anchor, Pc access, const Variable& variable, const Variable* landing) {
    const auto mentions = [&](Pc pc) {
        return core.evidence != nullptr && core.code.at(pc).isUsers ? core.evidence->mentionsAt(pc) : std::nullopt;
    };
    const auto has = [](const std::vector<std::string>& names, const Variable* wanted) {
        return wanted != nullptr && std::ranges::find(names, wanted->name) != names.end();
    };
    // In `p[i]` the name of a pointer stands for what it points to.
    if (const auto at = mentions(access); at && has(at->access, &variable) != has(at->access, landing)) {
        if (has(at->access, landing))
            return Verdict::Refuted;
        if (!isKind(variable, Type::Kind::Pointer))
            return Verdict::Named;
    }
    const auto at = mentions(anchor);
    if (!at)
        return Verdict::Plausible;
    if (has(at->statement, &variable) != has(at->statement, landing))
        return has(at->statement, landing) ? Verdict::Refuted : Verdict::NamedAtAnchor;
    return has(at->function, &variable) ? Verdict::Plausible : Verdict::Refuted;
}

/// How a pointer came by its object.
struct Claim {
    enum class Basis : std::uint8_t { Start, Interior, Zero };
    Pc anchor;
    Basis basis;
};

bool isBelieved(Core& core, Site site, Claim claim, const Object& object, const Span& access) {
    const Variable& variable = *object.variable;
    const Span own = spanOf(object);
    const Variable* landing = objectAt(core, access.space, excessOf(access, own).begin).variable;
    const Pc user = core.contexts.userPc(site);
    // The runtime knows none of the user's variables, so its constant was a number. Anchor 0 is the initial data.
    if (claim.anchor != 0 && !core.code.at(claim.anchor).isUsers)
        return false;
    const auto [entry, isNew] = core.verdicts.try_emplace({claim.anchor, user, &variable, landing});
    if (isNew)
        entry->second = askSource(core, claim.anchor, user, variable, landing);

    const bool forward = access.begin >= own.begin;
    const bool isNear = access.begin < own.end + kNear && access.end > own.begin - kNear;
    const bool isIndexable = variable.type != nullptr ? isKind(variable, Type::Kind::Array) : variable.size > 8;
    switch (entry->second) {
    case Verdict::Named: return claim.basis != Claim::Basis::Interior || isNear || !mayHoldPointers(variable.type);
    case Verdict::NamedAtAnchor:
        return claim.basis == Claim::Basis::Start ? !isKind(variable, Type::Kind::Pointer) || isNear
                                                  : claim.basis == Claim::Basis::Zero && isNear;
    case Verdict::Plausible:
        return claim.basis == Claim::Basis::Start && (isIndexable || access.begin < own.end) && forward && isNear;
    case Verdict::Refuted: return false;
    }
    return false;
}

Referent resolveLocal(Core& core, Site site, const Tracked& tracked, const Span& access) {
    const Object& object = tracked.object;
    const Span stack = core.tasklets[object.owner].stackSpan();
    if (object.variable == nullptr)
        return {object, stack};
    if (object.dead || contains(spanOf(object), access))
        return {object, spanOf(object)};
    // A base with an index folded in can pass for another local of the frame, but its accesses stay in the frame.
    const bool leavesFrame = objectAt(core, Space::Wram, access.begin).born != object.born;
    const Claim claim{tracked.anchor, tracked.exact ? Claim::Basis::Start : Claim::Basis::Interior};
    if (leavesFrame || isBelieved(core, site, claim, object, access))
        return {object, spanOf(object)};
    return byMemoryMap(core, access);
}

Referent resolveStrong(Core& core, Site site, Tag tag, const Span& access) {
    if (ObjectTable::isStackTag(tag)) {
        const Tasklet& owner = core.tasklets[ObjectTable::indexOf(tag) - 1];
        const bool inside = contains(owner.stackSpan(), access);
        return {inside ? stackObjectAt(core, owner, access.begin) : wholeStack(owner), owner.stackSpan()};
    }
    const Tracked* tracked = core.objects.find(tag);
    if (tracked == nullptr) {
        const Object forgotten{.kind = (tag & kHeapTag) != 0 ? Object::Kind::Heap : Object::Kind::Stack,
                               .dead = true,
                               .address = static_cast<Address>(access.begin)};
        return {forgotten, access};
    }
    if (tracked->object.kind == Object::Kind::Stack)
        return resolveLocal(core, site, *tracked, access);
    return {tracked->object, spanOf(tracked->object)};
}

Referent resolveWeak(Core& core, Site site, Pointer pointer, const Span& access) {
    const auto fromBase = core.objects.anchorsOf(pointer.tag);
    const std::array anchors{core.objects.anchorsOf(pointer.offsetTag)[0], fromBase[0], fromBase[1]};
    const auto globalOf = [&](const AddressAnchor* anchor) {
        return anchor == nullptr ? nullptr : access.space == Space::Wram ? anchor->wram : anchor->mram;
    };
    for (const AddressAnchor* anchor : anchors) {
        const Global* global = globalOf(anchor);
        const bool inMramHeap = anchor != nullptr && anchor->mramHeap && access.space == Space::Mram &&
                                access.begin >= core.program->mramHeapStart;
        if (inMramHeap || (global != nullptr && static_cast<Address>(access.begin - global->address) < global->size))
            return byMemoryMap(core, access);
    }
    for (const AddressAnchor* anchor : anchors) {
        const Global* global = globalOf(anchor);
        if (global == nullptr || global->runtime)
            continue;
        const Claim claim{anchor->pc, !anchor->exact         ? Claim::Basis::Interior
                                      : global->address == 0 ? Claim::Basis::Zero
                                                             : Claim::Basis::Start};
        const Object object = objectOf(*global);
        if (isBelieved(core, site, claim, object, access))
            return {object, spanOf(object)};
    }
    return byMemoryMap(core, access);
}

} // namespace

Referent resolve(Core& core, Site site, Pointer pointer, const Span& access) {
    if ((pointer.tag & kStrongTag) == 0)
        return resolveWeak(core, site, pointer, access);
    if (isStrong(pointer.tag) && access.space == Space::Wram)
        return resolveStrong(core, site, pointer.tag, access);
    return byMemoryMap(core, access);
}

Object soleMramObject(const Core& core, Tag tag, const Span& access) {
    const Global* sole = nullptr;
    for (const AddressAnchor* anchor : core.objects.anchorsOf(tag)) {
        if (anchor == nullptr || (anchor->mram == nullptr && !anchor->mramHeap))
            continue;
        if (sole != nullptr || anchor->mram == nullptr || anchor->mram->runtime)
            return {};
        sole = anchor->mram;
    }
    // Any zero passes for the first variable, whose last page holds the start of the second one's data.
    const bool believed = sole != nullptr && sole->address != 0 && spanOf(objectOf(*sole)).overlaps(access);
    return believed ? objectOf(*sole) : Object{};
}

Object objectAt(const Core& core, Space space, Address address) {
    if (const Global* global = core.program->globalAt(space, address))
        return objectOf(*global);
    if (space != Space::Wram)
        return {.space = space};
    if (address >= core.program->heapStart)
        return heapObjectAt(core, address);
    const int owner = stackOwner(core, address);
    return owner == kNoTasklet ? Object{} : stackObjectAt(core, core.tasklets[owner], address);
}

int stackOwner(const Core& core, Address address) {
    for (unsigned id = 0; id < kMaxTasklets; ++id)
        if (address - core.program->stacks[id].base < core.program->stacks[id].size)
            return static_cast<int>(id);
    return kNoTasklet;
}

} // namespace dpucheck::engine
