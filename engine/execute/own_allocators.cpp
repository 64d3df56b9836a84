#include "engine/execute/own_allocators.h"

namespace dpucheck::engine {
namespace {

void freeOwnBlock(Replay& replay, Tasklet& tasklet, Site call) {
    // The block need not be the first argument.
    for (const Value& argument : std::span(tasklet.registers).first(2)) {
        const Tracked* block = isStrong(argument.tag) ? replay.objects.find(argument.tag) : nullptr;
        if (block == nullptr || block->object.allocator != Allocator::Own || argument.bits != block->object.address)
            continue;
        FreeEvent event;
        event.tasklet = tasklet.id;
        event.site = call;
        event.allocator = Allocator::Own;
        event.target = block->object.dead ? FreeEvent::Target::Freed : FreeEvent::Target::Block;
        event.object = block->object;
        event.address = argument.bits;
        replay.emit(event);
        return replay.objects.kill(argument.tag, call);
    }
}

} // namespace

void enterOwnAllocator(Replay& replay, Tasklet& tasklet) {
    const CallFrame& frame = *replay.stacks.top(tasklet);
    const SlotFacts& entry = replay.code->at(pcOf(frame.entry));
    if ((entry.entryRoles & kOwnAlloc) != 0)
        replay.stacks.noteSize(tasklet, tasklet.registers[entry.sizeRegister].bits);
    else if ((entry.entryRoles & kOwnFree) != 0 && (replay.contexts.rolesAt(frame.call) & kOwnFree) == 0)
        freeOwnBlock(replay, tasklet, frame.call);
    else if ((entry.entryRoles & kOwnReset) != 0)
        for (unsigned allocator = 0; entry.ownAllocators >> allocator != 0; ++allocator)
            if ((entry.ownAllocators >> allocator & 1) != 0)
                replay.ownHeaps.reset(replay.objects, allocator, frame.call);
}

void leaveOwnAllocator(Replay& replay, Tasklet& tasklet, const CallFrame& frame) {
    Value& result = tasklet.registers[0];
    AllocEvent event;
    event.tasklet = tasklet.id;
    event.site = frame.call;
    event.allocator = Allocator::Own;
    event.asked = frame.arguments[0];
    // MRAM has a byte 0, so a null is no sure failure.
    event.failed = result.bits == 0;
    const Span span = spanOf(Space::Wram, result.bits, event.asked);
    if (!event.failed && event.asked != 0 && span.end <= replay.chip.mramBytes) {
        event.object = {.kind = Object::Kind::Heap,
                        .allocator = Allocator::Own,
                        .address = result.bits,
                        .size = event.asked,
                        .born = frame.call};
        event.address = result.bits;
        event.size = event.asked;
        result.tag = replay.objects.create({.object = event.object, .allocatedBy = tasklet.id},
                                           span.end <= replay.chip.wramBytes ? span : Span{},
                                           replay.code->wanted().heapAccess ? 0 : ObjectTable::kEveryone);
        replay.ownHeaps.add(replay.objects, std::countr_zero(replay.code->at(pcOf(frame.entry)).ownAllocators), span,
                            result.tag, frame.call);
    }
    replay.emit(event);
}

} // namespace dpucheck::engine
