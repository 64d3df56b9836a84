#include "engine/execute/access.h"

#include "engine/definedness/definedness.h"
#include "engine/execute/conflicts.h"
#include "engine/execute/polling.h"
#include "engine/execute/uses.h"
#include "engine/execute/watches.h"
#include "engine/replay/launch.h"

namespace dpucheck::engine {
namespace {

using Region = AccessEvent::Region;

/// A member of a null structure can lie past the null slot.
bool isNullMember(const MachineState& state, const Tasklet& tasklet, Pc pc, const AccessEvent& event) {
    const SlotFacts& facts = state.code->at(pc);
    const std::uint8_t base = facts.instruction.left.reg;
    if (tasklet.registers[base].tag == kNullTag && facts.instruction.opcode != Opcode::Call)
        return true;
    if (event.dma || !facts.isUsers || base >= kZeroRegister || tasklet.registers[base].tag >= kInteriorTag)
        return false;
    if (tasklet.registers[base].tag == kLoadedNullTag && facts.instruction.opcode != Opcode::Call &&
        (facts.access == nullptr || !facts.access->root) && (state.code->op(pc).tag & kWeakTag) == 0 &&
        (facts.access != nullptr || state.code->op(pc).tag == 0))
        return true;
    if (const AccessPath* path = facts.access; path != nullptr && path->pointer.isLocal && path->isCertain) {
        const std::optional<UserFrame> frame = userFrameOf(state, tasklet, pc);
        const std::optional<Scalar> pointer = frame ? scalarOf(state, *frame, path->pointer) : std::nullopt;
        if (pointer && !facts.isOptimised)
            return pointer->number == 0;
        if (pointer && pointer->number == 0 && pointer->source == Scalar::Source::Register &&
            event.address < path->top->size)
            return true;
    }
    if (tasklet.registers[base].bits != 0)
        return false;
    if (facts.addsMemberOffset)
        return true;
    // User code has no business in these variables.
    return !state.program().code[pc].scopes.front().runtime &&
           state.code->runtime().liesNearNull(event.object.global());
}

Region regionOf(const MachineState& state, const AccessEvent& event, const Span& access) {
    if (access.end > state.chip.wramBytes)
        return Region::Unmapped;
    if (event.address < kNullBytes && state.program().globalAt(Space::Wram, event.address) == nullptr)
        return Region::Null;
    if (event.address >= state.program().heapStart)
        return access.end <= roundedUpTo8(state.heap.top()) ? Region::Heap : Region::Unallocated;
    return event.owner != kNoTasklet ? Region::Stack : Region::Global;
}

void describeStacks(const MachineState& state, const Tasklet& tasklet, AccessEvent& event, const Span& access) {
    if (contains(tasklet.stackSpan(), access)) {
        event.owner = tasklet.id;
    } else {
        const int first = stackOwner(state, event.address);
        const int last = event.dma ? stackOwner(state, access.end - 1) : first;
        event.owner = first != kNoTasklet && (first != tasklet.id || last == kNoTasklet) ? first : last;
        event.foreignStack = event.owner != kNoTasklet && event.owner != tasklet.id;
    }
    if (event.object.owner != kNoTasklet) {
        const Span stack = state.tasklets[event.object.owner].stackSpan();
        event.aboveStack = access.end > stack.end;
        event.belowStack = access.begin < stack.begin;
    }
}

bool isWatched(const MachineState& state, const Object& object) {
    if (const Global* global = object.global())
        return state.code->watches(*global);
    return object.kind == Object::Kind::Heap ? state.code->wanted().heapAccess
                                             : object.kind == Object::Kind::Stack && state.code->wanted().stackAccess;
}

/// Checks the address of a load or store. False if the DPU faults on it.
bool admit(Replay& replay, Tasklet& tasklet, Pc pc, Address address, std::uint64_t data) {
    const SlotFacts& facts = replay.code->at(pc);
    const Instruction& instruction = facts.instruction;
    const Value& base = tasklet.registers[instruction.left.reg];
    if ((base.undefined & 0xffffff) != 0)
        useUndefined(replay, tasklet, pc, UseEvent::Purpose::Address, base.origin);

    AccessEvent event;
    event.address = address;
    event.size = instruction.size;
    event.write = instruction.opcode == Opcode::Store;
    event.misaligned = address % instruction.size != 0;
    event.value = instruction.size == 8 ? data : extended(data, instruction.size, false);
    describeWramAccess(replay, tasklet, pc, {base.tag, replay.code->op(pc).tag}, event, facts.watched);

    const bool pastLimit =
        instruction.safePointer && address + (instruction.size == 1 ? 0 : instruction.size) >= base.bits >> 16;
    if (!event.misaligned && !pastLimit && address < replay.chip.wramBytes)
        return true;
    using enum FaultEvent::Cause;
    FaultEvent fault(event.misaligned ? Misaligned : pastLimit ? PastSafeLimit : OutsideWram);
    fault.address = fault.target = address;
    fault.size = fault.bytes = event.size;
    fault.write = event.write;
    fault.touched = event.touched;
    raiseFault(replay, tasklet, pc, fault);
    return false;
}

std::uint32_t maskOf(unsigned size) {
    return extended(~0U, size, false);
}

std::uint32_t reversed(std::uint32_t word, unsigned size) {
    return __builtin_bswap32(word) >> (32 - 8 * size);
}

/// Loads at most a word. `bits` is what the trace says it held.
Value loadPart(Replay& replay, Tasklet& tasklet, Pc pc, Address address, unsigned size, std::uint32_t bits) {
    Cell& cell = replay.wram.claim(address);
    const bool bigEndian = replay.code->at(pc).instruction.bigEndian;
    if (cell.isWatched() || replay.code->at(pc).mayPoll)
        noteLook(replay, tasklet, pc, spanOf(Space::Wram, address, size));
    noteRead(replay, tasklet, pc, address, size);
    if (cell.isWatched())
        afterWatchedLoad(replay, tasklet, spanOf(Space::Wram, address, size));
    if (size < 4 && cell.isFetchedOrUnknown()) {
        cell.noteNarrowLoad(((1 << size) - 1) << address % 4);
        cell.learn(address, bigEndian ? reversed(bits, size) : bits, maskOf(size));
    }
    cell.markLoaded();

    Value value{bits, cell.value.undefined >> 8 * (address % 4) & maskOf(size)};
    if (size == 4 && !bigEndian) {
        cell.value.bits = bits;
        cell.markKnown();
        value = cell.value;
        if (bits == 0 && replay.code->at(pc).mayLoadPointer && isNullPointer(replay, pc, address, value.tag))
            value.tag = kLoadedNullTag;
    }
    if (value.undefined != 0)
        value.origin = originOfRead(replay, cell.value.origin, tasklet.site(pc), address, size);
    if (bigEndian)
        value.undefined = reversed(value.undefined, size);
    return value;
}

/// Stores at most a word.
void storePart(Replay& replay, Tasklet& tasklet, Pc pc, Address address, unsigned size, Value value) {
    if (replay.code->at(pc).instruction.bigEndian)
        value = {reversed(value.bits, size), reversed(value.undefined, size), 0, value.origin};
    value.undefined &= maskOf(size);
    if (value.undefined != 0 && (value.origin & kOriginComputed) != 0 &&
        replay.program().hostVariables.overlaps(spanOf(Space::Wram, address, size)))
        noteOutput(replay, tasklet, pc, Space::Wram, value.origin);

    Cell& cell = replay.wram.claim(address);
    const std::uint32_t before = cell.value.bits;
    const unsigned shift = 8 * (address % 4);
    const std::uint32_t mask = maskOf(size) << shift;
    noteWrite(replay, tasklet, pc, address, size, ((before ^ value.bits << shift) & mask) == 0);
    if (size == 4) {
        cell.value = value;
        cell.markKnown();
    } else {
        cell.noteNarrowStore(((1 << size) - 1) << address % 4);
        if ((value.tag & kHeapTag) != 0)
            replay.objects.accountFor(value.tag);
        cell.value = {(before & ~mask) | (value.bits << shift & mask),
                      (cell.value.undefined & ~mask) | value.undefined << shift, 0,
                      value.undefined != 0 ? value.origin : cell.value.origin};
    }
    cell.markStored();
    if (cell.isWatched())
        afterWatchedStore(replay, tasklet, pc, spanOf(Space::Wram, address, size), value, before);
}

} // namespace

void describeWramAccess(Replay& replay, Tasklet& tasklet, Pc pc, Pointer pointer, AccessEvent& event, bool wanted) {
    const Span access = spanOf(Space::Wram, event.address, event.size);
    event.touched[0] = access;
    if ((replay.contexts.rolesAt(tasklet.site(pc)) & (kAllocatorRoles | kOwnAllocatorRoles)) != 0)
        return;
    Referent referent = resolve(replay, tasklet.site(pc), pointer, access);
    const SlotFacts& facts = replay.code->at(pc);
    if (referent.object.kind == Object::Kind::None || contains(referent.limit, access)) {
        if (event.dma)
            referent = strayOfDma(replay, tasklet, pc, access, event.write).value_or(referent);
        else if (facts.checksParts)
            referent = replay.parts.strayOf(replay, tasklet, pc, *facts.access, access).value_or(referent);
    }
    event.mramPointer = !event.dma && isMramPointer(replay, pc, pointer, access);
    reportWramAccess(replay, tasklet, pc, referent, event, wanted);
}

std::optional<Referent> strayOfDma(Replay& replay, const Tasklet& tasklet, Pc pc, const Span& side, bool writes) {
    const CopyPaths* paths = replay.code->at(replay.contexts.userPc(tasklet.site(pc))).copy;
    if (paths == nullptr || !paths->isDma)
        return std::nullopt;
    const std::optional<AccessPath>& path = paths->arguments[writes ? 1 : 0];
    const Parts::Copy copy{writes, paths->hasConstantSize};
    return path ? replay.parts.strayOf(replay, tasklet, pc, *path, side, &copy) : std::nullopt;
}

void reportWramAccess(Replay& replay, Tasklet& tasklet, Pc pc, const Referent& referent, AccessEvent& event,
                      bool wanted) {
    const Span access = spanOf(Space::Wram, event.address, event.size);
    event.touched[0] = access;
    const bool hasObject = referent.object.kind != Object::Kind::None;
    event.object = referent.object;
    event.outside = hasObject && !contains(referent.limit, access);
    describeStacks(replay, tasklet, event, access);
    event.region = isNullMember(replay, tasklet, pc, event) ? Region::Null : regionOf(replay, event, access);

    const bool unusual = event.outside || event.misaligned || event.foreignStack || event.aboveStack ||
                         event.belowStack || event.mramPointer || event.object.dead || event.region >= Region::Null;
    if (!unusual && !wanted && !isWatched(replay, event.object))
        return;
    if (const Variable* variable = event.object.variable; variable != nullptr && !event.dma)
        if (const Type* type = scalarAt(variable->type, access.begin - event.object.address);
            type != nullptr && type->size == event.size)
            event.value = numberOf(*type, event.value);
    if ((event.region == Region::Null && !event.outside) || event.mramPointer)
        event.object = {};
    if (event.outside && !event.object.dead) {
        event.excess = excessOf(access, referent.limit);
        event.withinRounding = access.begin >= referent.limit.begin && access.begin < referent.limit.end &&
                               access.end <= roundedUpTo8(referent.limit.end);
        event.neighbour = objectAt(replay, Space::Wram, event.excess.begin);
    } else if (event.object.dead || event.mramPointer || event.region >= Region::Null) {
        event.excess = access;
    }
    if (event.object.died != kNoSite) // Negative, to keep clear of the causes of undefined values.
        event.touched[1] =
            event.cause = {Space::Cause, -1 - std::int64_t{event.object.died}, -std::int64_t{event.object.died}};
    replay.emit(event, tasklet, pc);
}

void load(Replay& replay, Tasklet& tasklet, Pc pc, std::uint64_t result) {
    const Instruction& instruction = replay.code->at(pc).instruction;
    const Address address = tasklet.addressOf(instruction);
    if (!admit(replay, tasklet, pc, address, result))
        return;

    const auto lowBits = static_cast<std::uint32_t>(result), highBits = static_cast<std::uint32_t>(result >> 32);
    Value low, high{highBits};
    if (instruction.size == 8) {
        low = loadPart(replay, tasklet, pc, address + (instruction.bigEndian ? 4 : 0), 4, lowBits);
        high = loadPart(replay, tasklet, pc, address + (instruction.bigEndian ? 0 : 4), 4, highBits);
    } else {
        low = loadPart(replay, tasklet, pc, address, instruction.size, lowBits);
        low.undefined = extended(low.undefined, instruction.size, instruction.isSigned);
        if (instruction.signExtend && static_cast<std::int32_t>(low.undefined) < 0)
            high = {highBits, ~0U, 0, low.origin};
    }
    if (instruction.pair)
        tasklet.registers[instruction.destination] = high;
    tasklet.registers[instruction.lowDestination()] = low;
}

void store(Replay& replay, Tasklet& tasklet, Pc pc) {
    const Instruction& instruction = replay.code->at(pc).instruction;
    const Address address = tasklet.addressOf(instruction);
    if (!admit(replay, tasklet, pc, address, tasklet.dataOf(instruction)))
        return;

    Value low = tasklet.registers[instruction.right.reg + (instruction.pair ? 1 : 0)];
    low.bits |= instruction.right.immediate;
    if (instruction.size < 8) {
        storePart(replay, tasklet, pc, address, instruction.size, low);
        return;
    }
    const Value high = instruction.pair ? tasklet.registers[instruction.right.reg] : Value{0 - (low.bits >> 31)};
    storePart(replay, tasklet, pc, address + (instruction.bigEndian ? 4 : 0), 4, low);
    storePart(replay, tasklet, pc, address + (instruction.bigEndian ? 0 : 4), 4, high);
}

} // namespace dpucheck::engine
