#include "engine/replay/dma.h"

#include "base/text.h"
#include "engine/replay/access.h"
#include "engine/replay/dma_copy.h"
#include "engine/replay/launch.h"

namespace dpucheck::engine {
namespace {

/// The size in the source, which the instruction has rounded and wrapped.
std::int64_t askedSizeOf(const Value& address, const Instruction& instruction, std::uint32_t moved) {
    if (address.undefined != 0 || (address.origin & ~kOriginIndex) != kAskedSize || instruction.offset != 0)
        return moved;
    const std::int32_t asked = static_cast<std::int32_t>(address.origin << 3) >> 3;
    return (((asked >> 3) - 1) & 255) == static_cast<int>(moved / 8 - 1) ? asked : std::int64_t{moved};
}

bool isImplicit(const Core& core, const Move& move, Roles roles) {
    if ((roles & kUnalignedMram) != 0)
        return true;
    if (move.size != 8)
        return false;
    if (core.program->cacheSlots.overlaps(spanOf(Space::Wram, move.wram, 8)))
        return true;
    const Global* buffer = core.program->globalAt(Space::Wram, move.wram);
    return buffer != nullptr && buffer->name == "__mram_unaligned_access_buffer";
}

/// A sequential reader loads whole pages around its data, so they say nothing of the variable that it reads.
bool isPaging(const Core& core, Roles roles, Tag buffer) {
    const Tracked* block = isStrong(buffer) ? core.objects.find(buffer) : nullptr;
    return ((roles | (block != nullptr ? core.contexts.rolesAt(block->object.born) : 0)) & kSequentialRead) != 0;
}

Span hull(Space space, Address moved, std::uint32_t movedSize, Address asked, std::int64_t askedSize) {
    return {space, moved,
            std::max(std::int64_t{moved} + movedSize, asked + std::min<std::int64_t>(askedSize, kWramBytes))};
}

const Variable* misalignedBufferAt(const Core& core, Address wram) {
    if (wram % 8 == 0)
        return nullptr;
    const Object buffer = objectAt(core, Space::Wram, wram);
    return !buffer.dead && (wram - buffer.address) % 8 == 0 ? buffer.variable : nullptr;
}

DmaEvent describe(Core& core, Tasklet& tasklet, Pc pc, const Move& move) {
    const Instruction& instruction = core.code.at(pc).instruction;
    const Value &wram = tasklet.registers[instruction.left.reg], &mram = tasklet.registers[instruction.right.reg];
    const Roles roles = core.contexts.rolesAt(tasklet.site(pc));
    DmaEvent event;
    event.write = move.toMram;
    event.askedWram = wram.bits & 0xffffff;
    event.askedMram = mram.bits;
    event.askedSize = askedSizeOf(wram, instruction, move.size);
    event.movedWram = move.wram;
    event.misalignedBuffer = misalignedBufferAt(core, event.askedWram);
    event.space = Space::Mram;
    event.address = move.mram;
    event.size = move.size;
    event.implicit = isImplicit(core, move, roles);
    event.wramSpan = hull(Space::Wram, move.wram, move.size, event.askedWram, event.askedSize);
    event.mramSpan = hull(Space::Mram, move.mram, move.size, event.askedMram, event.askedSize);
    event.touched = {event.wramSpan, event.mramSpan};
    const Span moved = spanOf(Space::Mram, move.mram, move.size);
    event.unmapped = moved.end > core.chip.mramBytes;
    if (isPaging(core, roles, wram.tag)) {
        event.object = soleMramObject(core, mram.tag, moved);
        if (event.object.kind != Object::Kind::None)
            event.excess = excessOf(moved, spanOf(event.object));
        return event;
    }

    // An implicit DMA rounds both ends on purpose: only its first byte and its whole words are the program's.
    const Span meant{Space::Mram, event.askedMram,
                     event.implicit ? std::max<std::int64_t>(event.askedMram + 1LL, moved.end - 7) : moved.end};
    const Referent referent = resolve(core, tasklet.site(pc), {mram.tag, 0}, meant);
    event.object = referent.object;
    if (event.object.kind != Object::Kind::None && !static_cast<const Global*>(event.object.variable)->runtime) {
        event.outside = !contains(referent.limit, meant);
        event.excess = excessOf(moved, referent.limit);
    }
    return event;
}

void emitMramSide(Core& core, Tasklet& tasklet, Pc pc, const DmaEvent& dma) {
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
        event.withinRounding = event.touched[0].overlaps(spanOf(dma.object)) && dma.address >= dma.object.address &&
                               event.touched[0].end <= roundedUpTo8(spanOf(dma.object).end);
        event.neighbour = objectAt(core, Space::Mram, dma.excess.begin);
    }
    core.emit(event, tasklet, pc);
}

void emitEvents(Core& core, Tasklet& tasklet, Pc pc, const Move& move, DmaEvent& event) {
    const bool irregular = ((event.askedWram | event.askedMram) & 7) != 0 || event.askedSize != move.size;
    if (irregular || event.outside || event.unmapped || core.wanted.dma) {
        if (!event.unmapped)
            core.mram.forEachRun(move.mram, move.mram + move.size, [&](Address, Address, const MramState& state) {
                event.hostWritten |= state.hostWritten;
            });
        core.emit(event, tasklet, pc);
    }
    AccessEvent wramSide;
    wramSide.write = !move.toMram;
    wramSide.dma = true;
    wramSide.address = move.wram;
    wramSide.size = move.size;
    const Tag tag = tasklet.registers[core.code.op(pc).left].tag;
    const Bounds& bounds = core.objects.boundsOf(tag);
    const bool plain =
        bounds.tag == tag && (bounds.users & tasklet.bit) != 0 &&
        contains(spanOf(Space::Wram, bounds.begin, bounds.size), spanOf(Space::Wram, move.wram, move.size));
    if (!plain || core.wanted.dmaAccess)
        describeWramAccess(core, tasklet, pc, {tag, 0}, wramSide, core.wanted.dmaAccess);
    if (event.outside || event.unmapped || core.wanted.dmaAccess)
        emitMramSide(core, tasklet, pc, event);
}

void countTraffic(Core& core, Tasklet& tasklet, Pc pc, std::uint32_t size) {
    Usage::AtPc& usage = core.usage.code[core.contexts.userPc(tasklet.site(pc))];
    ++usage.dmas;
    usage.dmaBytes += size;
    ++tasklet.usage.dmas;
    tasklet.usage.dmaBytes += size;
}

} // namespace

Move moveOf(const Tasklet& tasklet, const Instruction& instruction) {
    const std::uint32_t wram = tasklet.valueOf(instruction.left);
    return {wram & 0xfffff8, tasklet.valueOf(instruction.right) & ~7U,
            8 * (1 + ((instruction.offset + (wram >> 24)) & 255)), instruction.opcode == Opcode::WriteMram};
}

void dma(Core& core, Tasklet& tasklet, Pc pc) {
    const Instruction& instruction = core.code.at(pc).instruction;
    const Value &wram = tasklet.registers[instruction.left.reg], &mram = tasklet.registers[instruction.right.reg];
    if (wram.undefined != 0)
        useUndefined(core, tasklet, pc,
                     (wram.undefined & 0xffffff) != 0 ? UseEvent::Purpose::Address : UseEvent::Purpose::Length,
                     wram.origin);
    if (mram.undefined != 0)
        useUndefined(core, tasklet, pc, UseEvent::Purpose::Address, mram.origin);

    const Move move = moveOf(tasklet, instruction);
    DmaEvent event = describe(core, tasklet, pc, move);
    emitEvents(core, tasklet, pc, move, event);
    if (!move.fits(core.chip)) {
        FaultEvent fault;
        fault.faultKind = FaultEvent::Kind::Dma;
        fault.touched = event.touched;
        fault.description =
            base::concat("DMA fault: ", move.size, " bytes at ", base::hex(event.unmapped ? move.mram : move.wram),
                         " do not fit in ", event.unmapped ? "MRAM" : "WRAM");
        raiseFault(core, tasklet, pc, fault);
        return;
    }
    countTraffic(core, tasklet, pc, move.size);
    if (move.toMram)
        copyToMram(core, tasklet, pc, move);
    else
        copyFromMram(core, tasklet, pc, move, event.object, event.excess);
}

} // namespace dpucheck::engine
