#include "engine/execute/allocators.h"

#include "engine/execute/conflicts.h"

namespace dpucheck::engine {
namespace {

using Target = FreeEvent::Target;

void emitAtCall(Replay& replay, const Tasklet& tasklet, const CallFrame& frame, Event& event) {
    event.tasklet = tasklet.id;
    event.site = frame.call;
    event.touched[0] = spanOf(Space::Wram, event.address, std::max(event.size, 1U));
    replay.emit(event);
}

void makeUndefined(Replay& replay, Address begin, Address end) {
    replay.wram.forEachWord(begin, end, [](Cell& cell, std::uint32_t mask) {
        cell.value = {cell.value.bits, cell.value.undefined | mask, 0, mask == ~0U ? 0 : cell.value.origin};
        if (cell.value.undefined == mask)
            cell.value.origin = 0;
    });
}

/// Makes r0 a pointer to a new block, of which the first `kept` bytes keep their state.
void allocate(Replay& replay, Tasklet& tasklet, const CallFrame& frame, Allocator allocator, std::uint32_t size,
              std::uint32_t kept = 0) {
    Value& result = tasklet.registers[0];
    result = {result.bits};
    AllocEvent event;
    event.allocator = allocator;
    event.asked = size;
    event.failed = result.bits == 0;
    result.tag = event.failed ? kNullTag : 0;
    if (const auto reset =
            allocator == Allocator::MemAlloc ? replay.heap.noteAllocation(tasklet, frame.call) : std::nullopt)
        reportResetRace(replay, *reset, {{tasklet.epoch | kEpochBytes, frame.call}, true});
    const Span span = spanOf(Space::Wram, result.bits, size);
    event.available =
        replay.chip.wramBytes -
        std::min(allocator == Allocator::MemAlloc ? result.bits : replay.heap.top(), replay.chip.wramBytes);
    if (!event.failed && size != 0 && span.end <= replay.chip.wramBytes) {
        replay.heap.makeRoom(replay.objects, tasklet, allocator, span, frame.call);
        for (const Tasklet& fetcher : replay.threads())
            settleFetches(replay, fetcher, span);
        replay.wram.forEachWord(span.begin, span.end, [](Cell& cell, std::uint32_t) { cell.markAllocated(); });
        replay.races.forget(span);
        replay.flags.forget(span);
        makeUndefined(replay, span.begin + std::min(kept, size), roundedUpTo8(span.end));

        event.object = {.kind = Object::Kind::Heap,
                        .allocator = allocator,
                        .address = result.bits,
                        .size = size,
                        .born = frame.call};
        event.address = result.bits;
        event.size = size;
        const Tracked tracked{.object = event.object,
                              .allocatedBy = tasklet.id,
                              .launch = replay.scheduler.launch(),
                              .pool = allocator == Allocator::Fsb ? frame.arguments[0] : 0};
        result.tag =
            replay.objects.create(tracked, span, replay.code->wanted().heapAccess ? 0 : ObjectTable::kEveryone);
        replay.heap.add(allocator, span, result.tag);
    }
    emitAtCall(replay, tasklet, frame, event);
}

/// What freeing `pointer` would mean.
FreeEvent examineFree(Replay& replay, const Value& pointer, Allocator allocator, Address pool) {
    FreeEvent event;
    event.allocator = allocator;
    event.address = pointer.bits;
    const Tracked* meant = replay.objects.find(pointer.tag);
    const bool tagged = isStrong(pointer.tag) && (pointer.tag & kHeapTag) != 0 &&
                        (meant == nullptr || meant->object.allocator != Allocator::Own);
    const Tracked* there = replay.objects.find(replay.heap.pieceAt(pointer.bits));
    // A stale pointer stays stale when its address has been handed out again.
    const bool stale = tagged && (meant == nullptr || meant->object.dead);
    event.object = stale && meant != nullptr ? meant->object : objectAt(replay, Space::Wram, pointer.bits);
    if (pointer.bits == 0)
        event.target = Target::Null;
    else if (stale || event.object.dead)
        event.target = Target::Freed;
    else if (event.object.kind != Object::Kind::Heap)
        event.target = Target::NotHeap;
    else if (there == nullptr || event.object.allocator != allocator || there->pool != pool)
        event.target = Target::OtherAllocator;
    else if (event.object.address != pointer.bits)
        event.target = Target::Interior;
    return event;
}

void retire(Replay& replay, Tasklet& tasklet, Address address, Site site) {
    replay.heap.retire(replay.objects, tasklet, address, site);
    replay.tick(tasklet);
}

void freeBlock(Replay& replay, Tasklet& tasklet, const CallFrame& frame) {
    const bool pooled = (frame.allocatorRole & kPoolFree) != 0;
    FreeEvent event = examineFree(replay, tasklet.registers[pooled ? 1 : 0], pooled ? Allocator::Fsb : Allocator::Buddy,
                                  pooled ? frame.arguments[0] : 0);
    emitAtCall(replay, tasklet, frame, event);
    if ((frame.allocatorRole & kBuddyRealloc) != 0) // What becomes of the block shows only on return.
        replay.stacks.noteResized(tasklet, event.target == Target::Block ? replay.heap.pieceAt(event.address) : 0);
    else if (event.target == Target::Block)
        retire(replay, tasklet, event.address, frame.call);
}

void reallocate(Replay& replay, Tasklet& tasklet, const CallFrame& frame) {
    const Tag oldTag = frame.resized;
    const Tracked* tracked = replay.objects.find(oldTag);
    const Object old = tracked != nullptr ? tracked->object : Object{};
    const std::uint32_t size = frame.arguments[1];
    Value& result = tasklet.registers[0];
    const bool fits = size != 0 && std::int64_t{result.bits} + size <= replay.chip.wramBytes;
    if (tracked != nullptr && !old.dead && result.bits == old.address && fits) {
        replay.heap.resize(replay.objects, tasklet, oldTag, spanOf(Space::Wram, old.address, size), frame.call);
        makeUndefined(replay, old.address + old.size, old.address + size);
        result = {result.bits, 0, oldTag};
        return;
    }
    if (tracked != nullptr && !old.dead && (result.bits != 0 || size == 0 || frame.hasFreed))
        retire(replay, tasklet, old.address, frame.call);
    allocate(replay, tasklet, frame, Allocator::Buddy, size, old.size);
}

} // namespace

void enterAllocator(Replay& replay, Tasklet& tasklet) {
    const CallFrame& frame = *replay.stacks.top(tasklet);
    if ((frame.allocatorRole & (kBuddyFree | kBuddyRealloc | kPoolFree)) != 0)
        freeBlock(replay, tasklet, frame);
    else if ((frame.allocatorRole & kBuddyReset) != 0)
        replay.heap.resetBuddy(replay.objects, frame.call);
}

void noteCallOfRealloc(Replay& replay, const Tasklet& tasklet, Roles callee) {
    CallFrame* frame = replay.stacks.innermost(*replay.code, tasklet, kBuddyRealloc);
    if (frame == nullptr)
        return;
    frame->hasFreed |= (callee & kBuddyFree) != 0;
    if ((callee & kCopy) == 0 || tasklet.registers[0].bits != 0)
        return;
    AccessEvent event;
    event.write = true;
    event.region = AccessEvent::Region::Null;
    event.size = tasklet.registers[2].bits;
    event.excess = spanOf(Space::Wram, 0, event.size);
    emitAtCall(replay, tasklet, *frame, event);
}

void leaveAllocator(Replay& replay, Tasklet& tasklet, const CallFrame& frame) {
    const Roles role = frame.allocatorRole;
    if ((role & kHeapAlloc) != 0) {
        allocate(replay, tasklet, frame, Allocator::MemAlloc, frame.arguments[0]);
    } else if ((role & kBuddyAlloc) != 0) {
        allocate(replay, tasklet, frame, Allocator::Buddy, frame.arguments[0]);
    } else if ((role & kBuddyRealloc) != 0) {
        reallocate(replay, tasklet, frame);
    } else if ((role & kPoolCreate) != 0) {
        replay.heap.addPool(tasklet.registers[0].bits, frame.arguments[0] != 0 ? frame.arguments[0] : 8);
    } else if ((role & kPoolGet) != 0) {
        allocate(replay, tasklet, frame, Allocator::Fsb, replay.heap.blockSizeOf(frame.arguments[0]));
    }
}

void reportFailedAllocation(Replay& replay, Tasklet& tasklet) {
    const CallFrame* frame = replay.stacks.top(tasklet);
    if (frame == nullptr || (frame->allocatorRole & kHeapAlloc) == 0)
        return;
    AllocEvent event;
    event.allocator = Allocator::MemAlloc;
    event.asked = frame->arguments[0];
    event.failed = true;
    event.available = std::max<std::int64_t>(replay.chip.wramBytes - roundedUpTo8(replay.heap.top()), 0);
    emitAtCall(replay, tasklet, *frame, event);
}

} // namespace dpucheck::engine
