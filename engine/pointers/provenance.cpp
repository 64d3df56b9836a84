#include "engine/pointers/provenance.h"

#include "engine/state/machine_state.h"

namespace dpucheck::engine {
namespace {

/// Without the source's word, a constant is believed only this far from its variable.
constexpr std::int64_t kNear = 64;

Referent byMemoryMap(const MachineState& state, const Span& access) {
    Object object = objectAt(state, access.space, access.begin);
    if (object.kind == Object::Kind::Stack) {
        const Tasklet& owner = state.tasklets[object.owner];
        object.dead = isAboveLiveFrames(state, owner, access.begin);
        return {object, owner.stackSpan()};
    }
    return {object, object.isRuntimes() ? access : object.span()};
}

/// If so, an expression that starts with the variable's name can end up anywhere: `table[i]->next`.
bool mayHoldPointers(const Type* type) {
    type = innermostElement(type);
    return type == nullptr || type->kind < Type::Kind::Signed || type->kind > Type::Kind::Float;
}

/// How a pointer came by its object.
struct Claim {
    Pc anchor;
    Basis basis;
};

bool holds(MachineState& state, Site site, Claim claim, const Object& object, const Span& access) {
    const Variable& variable = *object.variable;
    const Span own = object.span();
    const Variable* landing = objectAt(state, access.space, excessOf(access, own).begin).variable;
    const Pc user = state.contexts.userPc(site);
    // The runtime knows none of the user's variables, so its constant was a number. Anchor 0 is the initial data.
    if (claim.anchor != 0 && !state.code->at(claim.anchor).isUsers)
        return false;

    const Verdict verdict = state.verdicts.of(*state.code, claim.anchor, user, variable, landing);
    if (isBelieved(verdict, claim.basis, variable, own, access))
        return true;
    for (const Pc pc : {claim.anchor, user})
        state.verdicts.giveBenefitOfDoubt(*state.code, pc);
    return false;
}

/// Unoptimised code takes the address of a local only to use it. All that is folded into that is a constant subscript,
/// which can make the end of one array, or a place before it, pass for its neighbour.
bool isPlainlyMeant(const MachineState& state, const Tracked& tracked, const Span& access) {
    if (state.code->at(tracked.anchor).isOptimised)
        return false;
    const Variable& own = *tracked.object.variable;
    const Variable* landing = objectAt(state, Space::Wram, excessOf(access, tracked.object.span()).begin).variable;
    const Mentions* source = state.code->evidenceAt(tracked.anchor).mentions.get();
    const auto isNamed = [&](const Variable* variable) {
        return source != nullptr && variable != nullptr && std::ranges::count(source->statement, variable->name) != 0;
    };
    const bool runsOn = tracked.exact && access.begin >= tracked.object.address && own.is(Type::Kind::Array);
    // The instruction may have the place of another statement, so a name that is absent proves nothing.
    if (landing == nullptr)
        return runsOn || tracked.exact || isNamed(&own);
    if (landing->type != nullptr && landing->type->isScalar())
        return runsOn || ((tracked.exact || isNamed(&own)) && (!isNamed(landing) || landing->is(Type::Kind::Pointer)));
    return isNamed(landing) ? runsOn && isNamed(&own) : runsOn || isNamed(&own);
}

Referent resolveLocal(MachineState& state, Site site, const Tracked& tracked, const Span& access) {
    const Object& object = tracked.object;
    const Span stack = state.tasklets[object.owner].stackSpan();
    if (object.variable == nullptr)
        return {object, stack};
    if (object.dead || contains(object.span(), access))
        return {object, object.span()};
    // A base with an index folded in can pass for another local of the frame, but its accesses stay in the frame.
    const bool leavesFrame = objectAt(state, Space::Wram, access.begin).born != object.born;
    const Claim claim{tracked.anchor, tracked.exact ? Basis::Start : Basis::Interior};
    if (leavesFrame || isPlainlyMeant(state, tracked, access) || holds(state, site, claim, object, access))
        return {object, object.span()};
    return byMemoryMap(state, access);
}

Referent resolveStrong(MachineState& state, Site site, Tag tag, const Span& access) {
    if (ObjectTable::isStackTag(tag)) {
        const Tasklet& owner = state.tasklets[ObjectTable::indexOf(tag) - 1];
        const bool inside = contains(owner.stackSpan(), access);
        return {inside ? stackObjectAt(state, owner, access.begin) : wholeStack(owner), owner.stackSpan()};
    }
    const Tracked* tracked = state.objects.find(tag);
    if (tracked == nullptr) {
        const Object forgotten{.kind = (tag & kHeapTag) != 0 ? Object::Kind::Heap : Object::Kind::Stack,
                               .dead = true,
                               .address = static_cast<Address>(access.begin)};
        return {forgotten, access};
    }
    if (tracked->object.kind == Object::Kind::Stack)
        return resolveLocal(state, site, *tracked, access);
    return {tracked->object, tracked->object.span()};
}

Referent resolveWeak(MachineState& state, Site site, Pointer pointer, const Span& access) {
    const auto fromBase = state.objects.anchorsOf(pointer.tag);
    // Where the base is the very array that the source names, the offset is only an offset.
    const AccessPath* path = state.code->at(pcOf(site)).access;
    const bool isNamed = path != nullptr && path->isCertain && path->root && fromBase[0] != nullptr &&
                         fromBase[0]->exact && fromBase[0]->wram == path->root.variable;
    const std::array anchors{isNamed ? nullptr : state.objects.anchorsOf(pointer.offsetTag)[0], fromBase[0],
                             fromBase[1]};
    const auto globalOf = [&](const AddressAnchor* anchor) {
        return anchor == nullptr ? nullptr : access.space == Space::Wram ? anchor->wram : anchor->mram;
    };
    for (const AddressAnchor* anchor : anchors) {
        const Global* global = globalOf(anchor);
        const bool inMramHeap = anchor != nullptr && anchor->mramHeap && access.space == Space::Mram &&
                                access.begin >= state.program().mramHeapStart;
        if (inMramHeap || (global != nullptr && static_cast<Address>(access.begin - global->address) < global->size))
            return byMemoryMap(state, access);
    }
    for (const AddressAnchor* anchor : anchors) {
        const Global* global = globalOf(anchor);
        if (global == nullptr || global->runtime)
            continue;
        const Claim claim{anchor->pc, !anchor->exact         ? Basis::Interior
                                      : global->address == 0 ? Basis::Zero
                                                             : Basis::Start};
        const Object object = objectOf(*global);
        if (holds(state, site, claim, object, access))
            return {object, object.span()};
    }
    return byMemoryMap(state, access);
}

} // namespace

bool isBelieved(Verdict verdict, Basis basis, const Variable& variable, const Span& own, const Span& access) {
    const bool forward = access.begin >= own.begin;
    const bool isNear = access.begin < own.end + kNear && access.end > own.begin - kNear;
    const bool isIndexable = variable.type != nullptr ? variable.is(Type::Kind::Array) : variable.size > 8;
    switch (verdict) {
    case Verdict::Named: return basis != Basis::Interior || isNear || !mayHoldPointers(variable.type);
    case Verdict::NamedAtAnchor:
        return basis == Basis::Start ? !variable.is(Type::Kind::Pointer) || isNear : basis == Basis::Zero && isNear;
    case Verdict::Plausible:
        return basis == Basis::Start && (isIndexable || access.begin < own.end) && forward && isNear;
    case Verdict::Refuted: return false;
    }
    return false;
}

Referent resolve(MachineState& state, Site site, Pointer pointer, const Span& access) {
    if ((pointer.tag & kStrongTag) == 0)
        return resolveWeak(state, site, pointer, access);
    if (isStrong(pointer.tag) && pointer.tag != kNullTag && access.space == Space::Wram)
        return resolveStrong(state, site, pointer.tag, access);
    if (const Tracked* block = state.objects.find(pointer.tag);
        block != nullptr && block->object.allocator == Allocator::Own) {
        Object object = block->object;
        object.space = access.space;
        return {object, object.span()};
    }
    return byMemoryMap(state, access);
}

bool isMramPointer(MachineState& state, Pc pc, Pointer pointer, const Span& access) {
    const AccessPath* path = state.code->at(pc).access;
    if (const Opcode opcode = state.code->at(pc).instruction.opcode; state.code->at(pc).isInlinedCopy)
        return isMramArgument(state, pc, opcode == Opcode::Store ? 0 : 1, pointer, access);
    const auto [anchor, rival] = state.objects.anchorsOf(pointer.tag);
    if ((path == nullptr ? !state.code->at(pc).lacksSource : bool(path->root)) || anchor == nullptr ||
        rival != nullptr || (anchor->mram == nullptr && !anchor->mramHeap))
        return false;
    // The constant may be a WRAM address as well, and the compiler reads MRAM through its cache slots.
    const Global* global = state.program().globalAt(Space::Wram, access.begin);
    const AddressAnchor* offset = state.objects.anchorsOf(pointer.offsetTag)[0];
    const bool isExplained =
        global != nullptr && (anchor->wram == global || (offset != nullptr && offset->exact && offset->wram == global));
    if (isExplained || state.program().cacheSlots.overlaps(access))
        return false;
    state.verdicts.giveBenefitOfDoubt(*state.code, pc);
    return path != nullptr && state.verdicts.namesMram(*state.code, *anchor);
}

bool isMramArgument(MachineState& state, Pc pc, unsigned argument, Pointer pointer, const Span& access) {
    const auto [anchor, rival] = state.objects.anchorsOf(pointer.tag);
    const Global* landing = state.program().globalAt(Space::Wram, access.begin);
    if ((pointer.tag & kStrongTag) != 0 || state.program().cacheSlots.overlaps(access))
        return false;
    const Global* meant = state.program().globalAt(Space::Mram, access.begin);
    const std::optional<CopyPaths>& copy = state.code->evidenceAt(pc).copy;
    if (const AccessPath* path = copy && copy->arguments[argument] ? &*copy->arguments[argument] : nullptr;
        path != nullptr && path->root) {
        // A load of the subscript may have the place of the call.
        const AddressAnchor* offset = state.objects.anchorsOf(pointer.offsetTag)[0];
        const bool isSubscript =
            state.code->at(pc).instruction.opcode == Opcode::Load && landing != nullptr &&
            ((anchor != nullptr && anchor->wram == landing) || (offset != nullptr && offset->wram == landing));
        return meant != nullptr && path->root.variable == meant && !isSubscript;
    }
    if (anchor == nullptr || rival != nullptr || (landing != nullptr && anchor->wram == landing) ||
        state.code->at(pc).isInlinedCopy)
        return false;
    const bool isInside = anchor->mram != nullptr ? anchor->mram == meant
                                                  : anchor->mramHeap && access.begin >= state.program().mramHeapStart;
    return isInside && state.verdicts.namesMram(*state.code, *anchor);
}

bool isNullPointer(MachineState& state, Pc pc, Address address, Tag tag) {
    if (const AddressAnchor* anchor = state.objects.anchorsOf(tag)[0];
        tag >= kInteriorTag || (anchor != nullptr && state.verdicts.namesMram(*state.code, *anchor)))
        return false;
    const Object holder = objectAt(state, Space::Wram, address);
    const AccessPath* path = state.code->at(pc).access;
    const Type* type = holder.variable != nullptr           ? scalarAt(holder.variable->type, address - holder.address)
                       : path != nullptr && path->isCertain ? path->type()
                                                            : nullptr;
    return type != nullptr && type->kind == Type::Kind::Pointer;
}

Object soleMramObject(const MachineState& state, Tag tag, const Span& access) {
    const Global* sole = nullptr;
    for (const AddressAnchor* anchor : state.objects.anchorsOf(tag)) {
        if (anchor == nullptr || (anchor->mram == nullptr && !anchor->mramHeap))
            continue;
        if (sole != nullptr || anchor->mram == nullptr || anchor->mram->runtime)
            return {};
        sole = anchor->mram;
    }
    // Any zero passes for the first variable, whose last page holds the start of the second one's data.
    const bool believed = sole != nullptr && sole->address != 0 && objectOf(*sole).span().overlaps(access);
    return believed ? objectOf(*sole) : Object{};
}

} // namespace dpucheck::engine
