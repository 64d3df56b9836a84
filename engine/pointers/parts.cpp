#include "engine/pointers/parts.h"

#include "engine/memory/memory_map.h"
#include "engine/state/machine_state.h"

namespace dpucheck::engine {
namespace {

using PathStep = AccessPath::Step;

bool isInRange(const PathStep& step) {
    return step.subscript && !step.subscript->term &&
           std::ranges::all_of(step.subscript->constant,
                               [&](std::uint32_t index) { return index < step.whole->length(); });
}

/// A copy from `m[0]` or `&m[0][0]` is one from `m`.
std::span<const PathStep> stepsOf(const AccessPath& path, bool isCopy) {
    std::span<const PathStep> steps = path.steps;
    while (isCopy && steps.size() > 1 && steps[steps.size() - 2].isZero())
        steps = steps.first(steps.size() - 1);
    return steps;
}

/// The start of the structure of this type that holds the address, going by the type of what lies there.
std::optional<std::int64_t> recordAround(const MachineState& state, const Type& record, const Span& access) {
    const Object object = objectAt(state, access.space, access.begin);
    if (object.kind == Object::Kind::Heap)
        return object.size == record.size ? std::optional<std::int64_t>(object.address) : std::nullopt;
    if (object.variable == nullptr || object.variable->type == nullptr)
        return std::nullopt;
    if (isSameRecord(*object.variable->type, record))
        return object.address;
    for (const TypePart& part : partsAt(object.variable->type, access.begin - object.address))
        if (isSameRecord(*part.type, record))
            return access.begin - part.offset;
    return std::nullopt;
}

/// Follows a path on two tracks: by its subscripts, and by where the access has landed.
class PathWalk {
public:
    /// An array on the path.
    struct Array {
        std::size_t step;
        std::int64_t start;
    };

    PathWalk(const MachineState& state, const Tasklet& tasklet, const UserFrame& frame, const AccessPath& path,
             std::span<const PathStep> steps, const Span& access, bool isCopy = false)
        : state_(state), tasklet_(tasklet), frame_(frame), path_(path), steps_(steps), access_(access) {
        begin();
        // The optimiser may leave a local without a place, but a copy starts where its argument points.
        if (isCopy && path.root && !landed_ && std::ranges::all_of(path.steps, &PathStep::isFixed))
            landed_ = computed = access.begin - path.fixedOffset();
        for (std::size_t at = 0;
             at < steps.size() && (steps[at].whole == nullptr || steps[at].whole->kind != Type::Kind::Union); ++at)
            advance(at);
    }

    std::optional<std::int64_t> computed; ///< The address that the subscripts give.
    bool isExact = true;                  ///< No variable of optimised code went into it.
    bool hasTerms = false, hasRegister = false;
    std::optional<Array> missed;    ///< It is known where this one is, and the access starts elsewhere.
    std::optional<Array> overrun;   ///< Its subscript is out of range.
    std::optional<Array> innermost; ///< The one that holds the access.
    bool isInnermostSure = false;   ///< It is the one that was meant, whatever any variable holds.

private:
    std::optional<std::int64_t> valueOf(NamedVariable variable) {
        hasTerms = true;
        const std::optional<Scalar> scalar = scalarOf(state_, frame_, variable);
        isExact &= scalar && variable.isLocal && !state_.code->at(frame_.pc).isOptimised;
        hasRegister |= scalar && scalar->source != Scalar::Source::Constant;
        return scalar ? std::optional<std::int64_t>(static_cast<std::int32_t>(scalar->number)) : std::nullopt;
    }

    std::optional<std::int64_t> valueOf(const AccessPath& term) {
        if (term.steps.empty())
            return valueOf(term.root);
        const Span nowhere;
        const std::optional<std::int64_t> address =
            PathWalk(state_, tasklet_, frame_, term, term.steps, nowhere).computed;
        const std::optional<Scalar> scalar = address ? scalarIn(state_, *term.type(), *address) : std::nullopt;
        hasTerms = true;
        isExact = false;
        hasRegister |= scalar.has_value();
        return scalar ? std::optional<std::int64_t>(static_cast<std::int32_t>(scalar->number)) : std::nullopt;
    }

    void begin() {
        if (const Global* global = path_.root.global())
            landed_ = computed = global->address;
        else if (const Local* local = path_.root.local(); local != nullptr && local->frameOffset)
            landed_ = computed = frame_.stackPointer + *local->frameOffset;
        if (path_.root)
            return;
        computed = path_.pointer ? valueOf(path_.pointer) : std::nullopt;
        landed_ = path_.top->kind == Type::Kind::Struct ? recordAround(state_, *path_.top, access_) : std::nullopt;
    }

    /// The last member of a structure behind a pointer may be longer than it is declared.
    bool mayBeLonger(std::size_t at) const {
        return !path_.root && at > 1 && std::ranges::all_of(steps_.subspan(1, at - 1), [](const PathStep& step) {
            return step.member != nullptr && step.member == &step.whole->members.back();
        });
    }

    bool holds(std::optional<std::int64_t> start, const Type& type) const {
        return start && static_cast<std::uint64_t>(access_.begin - *start) < type.size;
    }

    void advance(std::size_t at) {
        const PathStep& step = steps_[at];
        if (step.member != nullptr) {
            for (std::optional<std::int64_t>* track : {&computed, &landed_})
                *track = *track ? std::optional(**track + step.member->offset) : std::nullopt;
            return;
        }
        const bool isBound = step.whole != nullptr && !mayBeLonger(at);
        if (step.whole != nullptr) {
            const bool isComputed = isBound && computed && isExact, isMember = at > 0 && steps_[at - 1].member;
            const std::optional<std::int64_t> start = isComputed ? computed : landed_;
            if (holds(start, *step.whole)) {
                innermost = {at, start.value_or(0)};
                isInnermostSure = isComputed ? !hasTerms : isMember;
            } else if (start && !missed) {
                missed = {at, *start};
            }
            landed_ = holds(landed_, *step.whole)
                          ? std::optional(access_.begin - (access_.begin - landed_.value_or(0)) % step.type->size)
                          : std::nullopt;
        }
        const bool wasExact = std::exchange(isExact, true);
        std::optional<std::int64_t> index = !step.subscript        ? std::nullopt
                                            : step.subscript->term ? valueOf(*step.subscript->term)
                                                                   : 0;
        if (index && step.subscript)
            *index += step.subscript->constant.at(tasklet_.id);
        if (index && isBound && !overrun && (*index < 0 || *index >= step.whole->length())) {
            if (computed)
                overrun = {at, *computed};
            else if (isExact && at + 1 == steps_.size() && !missed)
                missed = {at, access_.begin - *index * step.type->size};
        }
        isExact &= wasExact;
        computed = computed && index ? std::optional(*computed + *index * step.type->size) : std::nullopt;
    }

    const MachineState& state_;
    const Tasklet& tasklet_;
    const UserFrame& frame_;
    const AccessPath& path_;
    std::span<const PathStep> steps_;
    const Span& access_;
    std::optional<std::int64_t> landed_;
};

/// Whether a copy that starts at a member may end where it does.
bool isRunOfMembers(const PathStep& own, std::int64_t length, const Parts::Copy& copy) {
    const std::vector<Type::Member>& members = own.whole->members;
    bool isAlike = true;
    for (const Type::Member* member = own.member; member != members.data() + members.size(); ++member) {
        isAlike &= member->type->kind == Type::Kind::Array && member->type->element->size == own.type->element->size;
        const std::int64_t end = member->offset + member->type->size - own.member->offset;
        const std::int64_t next = (member == &members.back() ? own.whole->size : member[1].offset) - own.member->offset;
        if (length >= end && length <= std::max(next, copy.writes ? 0 : roundedUpTo8(end)))
            return isAlike || copy.hasConstantSize;
    }
    return false;
}

/// Of a copy that starts in the array that `outer` leads to, and passes its end.
bool mayRunOn(const PathStep& outer, std::int64_t start, const Span& access, const Parts::Copy& copy) {
    const std::int64_t length = access.end - start;
    if (outer.member != nullptr)
        return isRunOfMembers(outer, length, {copy.writes, copy.hasConstantSize && access.begin == start});
    // A pointer into the middle of a matrix is a flat one, and so is any for fetching it block by block.
    const bool isOwnRow = outer.subscript && !outer.subscript->term && !outer.subscript->isFixed();
    if (access.begin != start || (access.space == Space::Mram && !copy.writes))
        return !isOwnRow || (access.begin == start && length % outer.type->size == 0);
    return length % outer.type->size < (copy.writes ? 1 : 8);
}

} // namespace

bool Parts::isWorthChecking(const AccessPath& path, bool isCopy) {
    const std::span<const PathStep> steps = stepsOf(path, isCopy);
    bool isRowKnown = true;
    for (std::size_t at = 0; at < steps.size(); isRowKnown &= steps[at].member || steps[at].subscript, ++at) {
        const PathStep& step = steps[at];
        if (step.member != nullptr || step.whole == nullptr || (!isCopy && isInRange(step)))
            continue;
        if (at == 0 ? path.isConstant() && !isCopy : isCopy || steps[at - 1].member || step.subscript || isRowKnown)
            return true;
    }
    return false;
}

void Parts::load(std::size_t slots) {
    firstSafe_.assign(slots, 0);
    safe_.assign(kMaxTasklets, {});
    misleading_.clear();
}

std::optional<Referent> Parts::strayOf(const MachineState& state, const Tasklet& tasklet, Pc pc, const AccessPath& path,
                                       const Span& access, const Copy* copy) {
    const std::optional<UserFrame> frame = userFrameOf(state, tasklet, pc);
    const Space space = path.root.global() ? path.root.global()->space : path.root ? Space::Wram : access.space;
    if (!frame || space != access.space)
        return std::nullopt;
    if (path.isInMacro && (!path.root || objectAt(state, space, access.begin).variable != path.root.variable))
        return std::nullopt;
    const std::span<const PathStep> steps = stepsOf(path, copy != nullptr);
    const PathWalk walk(state, tasklet, *frame, path, steps, access, copy != nullptr);
    const bool agrees = walk.computed == access.begin;
    if (walk.computed && walk.isExact && !agrees && steps.size() == path.steps.size())
        return std::nullopt; // The instruction is not this access after all.

    std::optional<PathWalk::Array> from = walk.missed;
    if (walk.overrun && !agrees)
        misleading_.insert(frame->pc);
    else if (walk.overrun && !from && walk.hasRegister && !misleading_.contains(frame->pc))
        from = walk.overrun;
    if (!from && walk.innermost && copy != nullptr && walk.innermost->step != 0 &&
        walk.innermost->step + 1 == steps.size() && access.end > walk.innermost->start + steps.back().whole->size &&
        !mayRunOn(steps[steps.size() - 2], walk.innermost->start, access, *copy))
        from = walk.innermost;
    if (!from) {
        if (walk.innermost && walk.isInnermostSure && copy == nullptr) {
            if (firstSafe_[pc] == 0) {
                firstSafe_[pc] = safe_.size();
                safe_.resize(safe_.size() + kMaxTasklets);
            }
            safe_[firstSafe_[pc] + tasklet.id] = {static_cast<Address>(walk.innermost->start),
                                                  steps[walk.innermost->step].whole->size};
        }
        return std::nullopt;
    }

    // Whether a variable index has left its whole variable is for the pointer's tag to say.
    const bool isPlaced = agrees || !state.code->at(frame->pc).isOptimised || state.program().code[frame->pc].startsRow;
    if (from->start < 0 || (from->step == 0 && (!path.isConstant() || !isPlaced || copy != nullptr)))
        return std::nullopt;
    const Type& array = *steps[from->step].whole;
    Referent referent{objectAt(state, space, from->start), spanOf(space, from->start, array.size)};
    if (const Local* local = path.root.local(); local != nullptr && !local->frameOffset && walk.computed &&
                                                referent.object.kind == Object::Kind::Stack &&
                                                referent.object.variable == nullptr) {
        referent.object.variable = local;
        referent.object.address = access.begin - path.fixedOffset();
        referent.object.size = local->size;
    }
    if (referent.object.kind == Object::Kind::None || (path.root && referent.object.variable != path.root.variable))
        return std::nullopt;
    if (from->step != 0)
        referent.object.part = {static_cast<Address>(from->start), &array, steps[from->step - 1].member};
    return referent;
}

} // namespace dpucheck::engine
