#include "engine/replay/access.h"

#include "base/text.h"
#include "engine/definedness/definedness.h"
#include "engine/ordering/races.h"
#include "engine/replay/launch.h"

namespace dpucheck::engine {
namespace {

using Region = AccessEvent::Region;

bool isRuntimeVariable(const Object& object) {
    return object.kind == Object::Kind::Global && static_cast<const Global*>(object.variable)->runtime;
}

/// A member of a null structure can lie past the null slot. User code has no business in these variables.
bool isNullMember(const Core& core, const Tasklet& tasklet, Pc pc, const AccessEvent& event) {
    const SlotFacts& facts = core.code.at(pc);
    const std::uint8_t base = facts.instruction.left.reg;
    if (event.dma || !facts.isUsers || base >= kZeroRegister || tasklet.registers[base].bits != 0)
        return false;
    return !core.program->code[pc].scopes.front().runtime && isRuntimeVariable(event.object) &&
           (event.object.variable->name == "__sys_thread_stack_table_ptr" ||
            event.object.variable->name.starts_with("__stdout_"));
}

Region regionOf(const Core& core, const AccessEvent& event, const Span& access) {
    if (access.end > core.chip.wramBytes)
        return Region::Unmapped;
    if (event.address < kNullBytes && core.program->globalAt(Space::Wram, event.address) == nullptr)
        return Region::Null;
    if (event.address >= core.program->heapStart)
        return access.end <= roundedUpTo8(core.heap.top) ? Region::Heap : Region::Unallocated;
    return event.owner != kNoTasklet ? Region::Stack : Region::Global;
}

void describeStacks(const Core& core, const Tasklet& tasklet, AccessEvent& event, const Span& access) {
    if (contains(tasklet.stackSpan(), access)) {
        event.owner = tasklet.id;
    } else {
        const int first = stackOwner(core, event.address);
        const int last = event.dma ? stackOwner(core, access.end - 1) : first;
        event.owner = first != kNoTasklet && (first != tasklet.id || last == kNoTasklet) ? first : last;
        event.foreignStack = event.owner != kNoTasklet && event.owner != tasklet.id;
    }
    if (event.object.owner != kNoTasklet) {
        const Span stack = core.tasklets[event.object.owner].stackSpan();
        event.aboveStack = access.end > stack.end;
        event.belowStack = access.begin < stack.begin;
    }
}

bool isWatched(const Core& core, const Object& object) {
    if (object.kind == Object::Kind::Global)
        return core.code.watches(*static_cast<const Global*>(object.variable));
    return object.kind == Object::Kind::Heap ? core.wanted.heapAccess
                                             : object.kind == Object::Kind::Stack && core.wanted.stackAccess;
}

/// Checks the address of a load or store. False if the DPU faults on it.
bool admit(Core& core, Tasklet& tasklet, Pc pc, Address address) {
    const SlotFacts& facts = core.code.at(pc);
    const Instruction& instruction = facts.instruction;
    const Value& base = tasklet.registers[instruction.left.reg];
    if ((base.undefined & 0xffffff) != 0)
        useUndefined(core, tasklet, pc, UseEvent::Purpose::Address, base.origin);

    AccessEvent event;
    event.address = address;
    event.size = instruction.size;
    event.write = instruction.opcode == Opcode::Store;
    event.misaligned = address % instruction.size != 0;
    describeWramAccess(core, tasklet, pc, {base.tag, core.code.op(pc).tag}, event, facts.watched);

    const bool pastLimit =
        instruction.safePointer && address + (instruction.size == 1 ? 0 : instruction.size) >= base.bits >> 16;
    if (!event.misaligned && !pastLimit && address < core.chip.wramBytes)
        return true;
    FaultEvent fault;
    fault.faultKind = FaultEvent::Kind::Memory;
    fault.address = address;
    fault.size = event.size;
    fault.touched = event.touched;
    fault.description = base::concat("memory fault: ", event.size, event.write ? "-byte store to " : "-byte load from ",
                                     base::hex(address), ", which is ",
                                     event.misaligned ? "misaligned"
                                     : pastLimit      ? "past the limit of its safe pointer"
                                                      : "outside WRAM");
    raiseFault(core, tasklet, pc, fault);
    return false;
}

std::uint32_t maskOf(unsigned size) {
    return extended(~0U, size, false);
}

std::uint32_t reversed(std::uint32_t word, unsigned size) {
    return __builtin_bswap32(word) >> (32 - 8 * size);
}

/// Loads at most a word. `bits` is what the trace says it held.
Value loadPart(Core& core, Tasklet& tasklet, Pc pc, Address address, unsigned size, std::uint32_t bits) {
    Cell& cell = core.wram.at(address);
    const bool bigEndian = core.code.at(pc).instruction.bigEndian;
    if ((cell.state & Cell::kWatched) != 0)
        beforeWatchedLoad(core, tasklet, address);
    noteRead(core, tasklet, pc, address, size);
    cell.state |= (cell.state & Cell::kFetched) << 1;

    Value value{bits, cell.value.undefined >> 8 * (address % 4) & maskOf(size)};
    if (size == 4 && !bigEndian) {
        cell.value.bits = bits;
        cell.state &= ~Cell::kUnknown;
        value = cell.value;
    }
    if (value.undefined != 0)
        value.origin = originOfRead(core, cell.value.origin, tasklet.site(pc), address, size);
    if (bigEndian)
        value.undefined = reversed(value.undefined, size);
    return value;
}

/// Stores at most a word.
void storePart(Core& core, Tasklet& tasklet, Pc pc, Address address, unsigned size, Value value) {
    if (core.code.at(pc).instruction.bigEndian)
        value = {reversed(value.bits, size), reversed(value.undefined, size), 0, value.origin};
    value.undefined &= maskOf(size);
    if (value.undefined != 0 && (value.origin & kOriginComputed) != 0 &&
        core.program->hostVariables.overlaps(spanOf(Space::Wram, address, size)))
        useUndefined(core, tasklet, pc, UseEvent::Purpose::HostVariable, value.origin);

    noteWrite(core, tasklet, pc, address, size);
    Cell& cell = core.wram.at(address);
    const std::uint32_t before = cell.value.bits;
    const unsigned shift = 8 * (address % 4);
    const std::uint32_t mask = maskOf(size) << shift;
    if (size == 4) {
        cell.value = value;
        cell.state &= ~Cell::kUnknown;
    } else {
        cell.value = {(before & ~mask) | (value.bits << shift & mask),
                      (cell.value.undefined & ~mask) | value.undefined << shift, 0,
                      value.undefined != 0 ? value.origin : cell.value.origin};
    }
    cell.state &= ~Cell::kFetched;
    if ((cell.state & Cell::kWatched) != 0)
        afterWatchedStore(core, tasklet, pc, address, value, before);
}

} // namespace

void describeWramAccess(Core& core, Tasklet& tasklet, Pc pc, Pointer pointer, AccessEvent& event, bool wanted) {
    const Span access = spanOf(Space::Wram, event.address, event.size);
    event.touched[0] = access;
    if ((core.contexts.rolesAt(tasklet.site(pc)) & kAllocatorRoles) != 0)
        return;
    const Referent referent = resolve(core, tasklet.site(pc), pointer, access);
    const bool hasObject = referent.object.kind != Object::Kind::None;
    event.object = referent.object;
    event.outside = hasObject && !contains(referent.limit, access);
    describeStacks(core, tasklet, event, access);
    event.region = isNullMember(core, tasklet, pc, event) ? Region::Null : regionOf(core, event, access);

    const bool unusual = event.outside || event.misaligned || event.foreignStack || event.aboveStack ||
                         event.belowStack || event.object.dead || event.region >= Region::Null;
    if (!unusual && !wanted && !isWatched(core, event.object))
        return;
    if (event.region == Region::Null && !event.outside)
        event.object = {};
    if (event.outside && !event.object.dead) {
        event.excess = excessOf(access, referent.limit);
        event.withinRounding = access.begin >= referent.limit.begin && access.begin < referent.limit.end &&
                               access.end <= roundedUpTo8(referent.limit.end);
        event.neighbour = objectAt(core, Space::Wram, event.excess.begin);
    } else if (event.object.dead || event.region >= Region::Null) {
        event.excess = access;
    }
    if (event.object.died != kNoSite) // Negative, to keep clear of the causes of undefined values.
        event.touched[1] =
            event.cause = {Space::Cause, -1 - std::int64_t{event.object.died}, -std::int64_t{event.object.died}};
    core.emit(event, tasklet, pc);
}

void load(Core& core, Tasklet& tasklet, Pc pc, std::uint64_t result) {
    const Instruction& instruction = core.code.at(pc).instruction;
    const Address address = tasklet.addressOf(instruction);
    if (!admit(core, tasklet, pc, address))
        return;
    const auto lowBits = static_cast<std::uint32_t>(result), highBits = static_cast<std::uint32_t>(result >> 32);
    Value low, high{highBits};
    if (instruction.size == 8) {
        low = loadPart(core, tasklet, pc, address + (instruction.bigEndian ? 4 : 0), 4, lowBits);
        high = loadPart(core, tasklet, pc, address + (instruction.bigEndian ? 0 : 4), 4, highBits);
    } else {
        low = loadPart(core, tasklet, pc, address, instruction.size, lowBits);
        low.undefined = extended(low.undefined, instruction.size, instruction.isSigned);
        if (instruction.signExtend && static_cast<std::int32_t>(low.undefined) < 0)
            high = {highBits, ~0U, 0, low.origin};
    }
    if (instruction.pair)
        tasklet.registers[instruction.destination] = high;
    tasklet.registers[instruction.lowDestination()] = low;
}

void store(Core& core, Tasklet& tasklet, Pc pc) {
    const Instruction& instruction = core.code.at(pc).instruction;
    const Address address = tasklet.addressOf(instruction);
    if (!admit(core, tasklet, pc, address))
        return;
    Value low = tasklet.registers[instruction.right.reg + (instruction.pair ? 1 : 0)];
    low.bits |= instruction.right.immediate;
    if (instruction.size < 8) {
        storePart(core, tasklet, pc, address, instruction.size, low);
        return;
    }
    const Value high = instruction.pair ? tasklet.registers[instruction.right.reg] : Value{0 - (low.bits >> 31)};
    storePart(core, tasklet, pc, address + (instruction.bigEndian ? 4 : 0), 4, low);
    storePart(core, tasklet, pc, address + (instruction.bigEndian ? 0 : 4), 4, high);
}

} // namespace dpucheck::engine
