#include "engine/execute/dma.h"

#include "engine/execute/access.h"
#include "engine/execute/dma_copy.h"
#include "engine/execute/uses.h"
#include "engine/pointers/provenance.h"
#include "engine/replay/launch.h"

namespace dpucheck::engine {
namespace {

/// The size in the source, which the instruction has rounded and wrapped.
std::int64_t askedSizeOf(const Origins& origins, const Value& address, const Instruction& instruction,
                         std::uint32_t moved) {
    const std::int32_t asked = origins[address.origin].askedSize.value_or(moved);
    if (address.undefined != 0 || instruction.offset != 0)
        return moved;
    return (((asked >> 3) - 1) & 255) == static_cast<int>(moved / 8 - 1) ? asked : std::int64_t{moved};
}

bool isImplicit(const MachineState& state, const Move& move, Roles roles) {
    if ((roles & kUnalignedMram) != 0)
        return true;
    if (move.size != 8)
        return false;
    if (state.program().cacheSlots.overlaps(spanOf(Space::Wram, move.wram, 8)))
        return true;
    return state.code->runtime().isUnalignedBuffer(state.program().globalAt(Space::Wram, move.wram));
}

/// A sequential reader loads whole pages around its data, so they say nothing of the variable that it reads.
bool isPaging(const MachineState& state, Roles roles, Tag buffer) {
    const Tracked* block = isStrong(buffer) ? state.objects.find(buffer) : nullptr;
    return ((roles | (block != nullptr ? state.contexts.rolesAt(block->object.born) : 0)) & kSequentialRead) != 0;
}

Span hull(Space space, Address moved, std::uint32_t movedSize, Address asked, std::int64_t askedSize) {
    return {space, moved,
            std::max(std::int64_t{moved} + movedSize, asked + std::min<std::int64_t>(askedSize, kWramBytes))};
}

const Variable* misalignedBufferAt(const MachineState& state, Address wram) {
    if (wram % 8 == 0)
        return nullptr;
    const Object buffer = objectAt(state, Space::Wram, wram);
    return !buffer.dead && (wram - buffer.address) % 8 == 0 ? buffer.variable : nullptr;
}

const Variable* fragileBufferOf(MachineState& state, Tag tag, Address wram) {
    Object buffer;
    if (const Tracked* local = isStrong(tag) ? state.objects.find(tag) : nullptr)
        buffer = local->object;
    else if (const AddressAnchor* anchor = state.objects.anchorsOf(tag)[0];
             anchor != nullptr && anchor->wram != nullptr)
        buffer = objectOf(*anchor->wram);
    const Variable* variable = buffer.variable;
    if (variable == nullptr || variable->type == nullptr ||
        std::max(variable->alignment, variable->type->alignment) >= 8)
        return nullptr;
    const bool isLucky = ((buffer.address | wram) & 7) == 0 && wram - buffer.address < buffer.size && buffer.size >= 8;
    return isLucky && !buffer.isRuntimes() && !state.program().hostVariables.overlaps(buffer.span()) &&
                   state.verdicts.isNews(*variable)
               ? variable
               : nullptr;
}

/// The row or member that the MRAM side has strayed from, if it has.
std::optional<Referent> strayInMram(Replay& replay, const Tasklet& tasklet, Pc pc, const DmaEvent& event) {
    const SlotFacts& facts = replay.code->at(pc);
    if (!event.implicit)
        return strayOfDma(replay, tasklet, pc, spanOf(Space::Mram, event.address, event.size), event.write);
    return facts.checksParts
               ? replay.parts.strayOf(replay, tasklet, pc, *facts.access, spanOf(Space::Mram, event.askedMram, 1))
               : std::nullopt;
}

DmaEvent describe(Replay& replay, Tasklet& tasklet, Pc pc, const Move& move) {
    const Instruction& instruction = replay.code->at(pc).instruction;
    const Value &wram = tasklet.registers[instruction.left.reg], &mram = tasklet.registers[instruction.right.reg];
    const Roles roles = replay.contexts.rolesAt(tasklet.site(pc));
    DmaEvent event;
    event.write = move.toMram;
    event.askedWram = wram.bits & 0xffffff;
    event.askedMram = mram.bits;
    event.askedSize = askedSizeOf(replay.origins, wram, instruction, move.size);
    event.movedWram = move.wram;
    event.misalignedBuffer = misalignedBufferAt(replay, event.askedWram);
    event.fragileBuffer = fragileBufferOf(replay, wram.tag, event.askedWram);
    event.space = Space::Mram;
    event.address = move.mram;
    event.size = move.size;
    event.implicit = isImplicit(replay, move, roles);
    event.wramSpan = hull(Space::Wram, move.wram, move.size, event.askedWram, event.askedSize);
    event.mramSpan = hull(Space::Mram, move.mram, move.size, event.askedMram, event.askedSize);
    event.touched = {event.wramSpan, event.mramSpan};
    const Span moved = spanOf(Space::Mram, move.mram, move.size);
    event.unmapped = moved.end > replay.chip.mramBytes;
    if (isPaging(replay, roles, wram.tag)) {
        event.object = soleMramObject(replay, mram.tag, moved);
        if (event.object.kind != Object::Kind::None)
            event.excess = excessOf(moved, event.object.span());
        return event;
    }

    // An implicit DMA rounds both ends on purpose: only its first byte and its whole words are the program's.
    const Span meant{Space::Mram, event.askedMram,
                     event.implicit ? std::max<std::int64_t>(event.askedMram + 1LL, moved.end - 7) : moved.end};
    Referent referent = resolve(replay, tasklet.site(pc), {mram.tag, 0}, meant);
    if (referent.object.kind == Object::Kind::Global && contains(referent.limit, meant))
        referent = strayInMram(replay, tasklet, pc, event).value_or(referent);
    event.object = referent.object;
    if (event.object.kind != Object::Kind::None && !event.object.isRuntimes()) {
        event.outside = !contains(referent.limit, meant);
        event.excess = excessOf(moved, referent.limit);
    }
    return event;
}

void emitMramSide(Replay& replay, Tasklet& tasklet, Pc pc, const DmaEvent& dma) {
    AccessEvent event;
    event.write = dma.write;
    event.dma = true;
    event.region = dma.unmapped ? AccessEvent::Region::Unmapped : AccessEvent::Region::Mram;
    event.object = dma.object;
    event.space = Space::Mram;
    event.address = dma.address;
    event.size = dma.size;
    event.outside = dma.outside;
    event.touched[0] = spanOf(Space::Mram, dma.address, dma.size);
    if (dma.outside) {
        event.excess = dma.excess;
        event.withinRounding = event.touched[0].overlaps(dma.object.limit()) &&
                               dma.address >= dma.object.limit().begin &&
                               event.touched[0].end <= roundedUpTo8(dma.object.limit().end);
        event.neighbour = objectAt(replay, Space::Mram, dma.excess.begin);
    }
    replay.emit(event, tasklet, pc);
}

void emitEvents(Replay& replay, Tasklet& tasklet, Pc pc, const Move& move, DmaEvent& event) {
    const bool irregular = ((event.askedWram | event.askedMram) & 7) != 0 || event.askedSize != move.size;
    if (irregular || event.outside || event.unmapped || event.fragileBuffer != nullptr || replay.code->wanted().dma) {
        if (!event.unmapped)
            replay.mram.forEachRun(move.mram, move.mram + move.size, [&](Address, Address, const MramState& state) {
                event.hostWritten |= state.hostWritten;
            });
        replay.emit(event, tasklet, pc);
    }
    AccessEvent wramSide;
    wramSide.write = !move.toMram;
    wramSide.dma = true;
    wramSide.address = move.wram;
    wramSide.size = move.size;
    const Tag tag = tasklet.registers[replay.code->op(pc).left].tag;
    const Bounds& bounds = replay.objects.boundsOf(tag);
    const bool plain =
        bounds.tag == tag && (bounds.users & tasklet.bit) != 0 &&
        contains(spanOf(Space::Wram, bounds.begin, bounds.size), spanOf(Space::Wram, move.wram, move.size));
    if (!plain || replay.code->wanted().dmaAccess ||
        replay.code->at(replay.contexts.userPc(tasklet.site(pc))).copy != nullptr)
        describeWramAccess(replay, tasklet, pc, {tag, 0}, wramSide, replay.code->wanted().dmaAccess);
    if (event.outside || event.unmapped || replay.code->wanted().dmaAccess)
        emitMramSide(replay, tasklet, pc, event);
}

} // namespace

void dma(Replay& replay, Tasklet& tasklet, Pc pc) {
    const Instruction& instruction = replay.code->at(pc).instruction;
    const Value &wram = tasklet.registers[instruction.left.reg], &mram = tasklet.registers[instruction.right.reg];
    if (wram.undefined != 0)
        useUndefined(replay, tasklet, pc,
                     (wram.undefined & 0xffffff) != 0 ? UseEvent::Purpose::Address : UseEvent::Purpose::Length,
                     wram.origin);
    if (mram.undefined != 0)
        useUndefined(replay, tasklet, pc, UseEvent::Purpose::Address, mram.origin);

    const Move move = tasklet.moveOf(instruction);
    DmaEvent event = describe(replay, tasklet, pc, move);
    emitEvents(replay, tasklet, pc, move, event);
    if (!move.fits(replay.chip)) {
        FaultEvent fault(event.unmapped ? FaultEvent::Cause::DmaOutsideMram : FaultEvent::Cause::DmaOutsideWram);
        fault.target = event.unmapped ? move.mram : move.wram;
        fault.bytes = move.size;
        fault.write = move.toMram;
        fault.touched = event.touched;
        raiseFault(replay, tasklet, pc, fault);
        return;
    }
    replay.counters.countDma(tasklet, replay.contexts.userPc(tasklet.site(pc)), move.size);
    if (replay.ledger.isKept()) {
        replay.ledger.noteDma(spanOf(Space::Mram, move.mram, move.size), move.toMram);
        if (move.toMram)
            replay.fetches.walks().note(tasklet.site(pc), true, spanOf(Space::Mram, move.mram, move.size));
    }
    if (move.toMram && event.implicit)
        if (CallFrame* call = replay.stacks.innermost(*replay.code, tasklet, kUnalignedWrite))
            call->written += move.size;
    if (move.toMram)
        copyToMram(replay, tasklet, pc, move);
    else
        copyFromMram(replay, tasklet, pc, move, event.object, event.excess);
    if (replay.contents)
        replay.contents->move(replay, move);
}

void leaveUnalignedWrite(Replay& replay, const Tasklet& tasklet, const CallFrame& frame) {
    const auto [from, to, size] = frame.arguments;
    // An aligned write is one DMA, whose own length is judged.
    if (frame.written >= size || (to | size) % 8 == 0)
        return;
    DmaEvent event;
    event.tasklet = tasklet.id;
    event.site = frame.call;
    event.write = event.implicit = true;
    event.askedWram = event.movedWram = from;
    event.askedMram = event.address = to;
    event.askedSize = size;
    event.size = frame.written;
    event.lost = size - frame.written;
    event.space = Space::Mram;
    event.object = objectAt(replay, Space::Mram, to);
    event.wramSpan = spanOf(Space::Wram, from, size);
    event.touched[1] = event.mramSpan = spanOf(Space::Mram, to, size);
    replay.emit(event);
}

} // namespace dpucheck::engine
