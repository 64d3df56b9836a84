#include "engine/heap/heap.h"

#include "engine/ordering/fetches.h"
#include "engine/ordering/races.h"

namespace dpucheck::engine {
namespace {

using Target = FreeEvent::Target;

void emitAtCall(Core& core, const Tasklet& tasklet, const CallFrame& frame, Event& event) {
    event.tasklet = tasklet.id;
    event.site = frame.call;
    event.touched[0] = spanOf(Space::Wram, event.address, std::max(event.size, 1U));
    core.emit(event);
}

/// Drops the blocks that share bytes with `span`, and orders their frees before `tasklet`'s present.
void displace(Core& core, Tasklet& tasklet, Heap::Blocks& blocks, const Span& span, Site site) {
    auto block = blocks.upper_bound(span.begin);
    if (block != blocks.begin() && std::prev(block)->second.end > span.begin)
        --block;
    for (; block != blocks.end() && block->first < span.end; block = blocks.erase(block)) {
        core.objects.kill(block->second.tag, site);
        if (const auto freed = core.heap.freedAt.extract(block->first))
            tasklet.clock.join(freed.mapped());
    }
}

void makeUndefined(Core& core, Address begin, Address end) {
    core.wram.forEachWord(begin, end, [](Cell& cell, std::uint32_t mask) {
        cell.value = {cell.value.bits, cell.value.undefined | mask, 0, mask == ~0U ? 0 : cell.value.origin};
        if (cell.value.undefined == mask)
            cell.value.origin = 0;
    });
}

/// Makes r0 a pointer to a new block, of which the first `kept` bytes keep their state.
void allocate(Core& core, Tasklet& tasklet, const CallFrame& frame, Allocator allocator, std::uint32_t size,
              std::uint32_t kept = 0) {
    Value& result = tasklet.registers[0];
    result = {result.bits};
    AllocEvent event;
    event.allocator = allocator;
    event.asked = size;
    event.failed = result.bits == 0;
    const Span span = spanOf(Space::Wram, result.bits, size);
    event.available = core.chip.wramBytes -
                      std::min(allocator == Allocator::MemAlloc ? result.bits : core.heap.top, core.chip.wramBytes);
    if (!event.failed && size != 0 && span.end <= core.chip.wramBytes) {
        Heap::Blocks& blocks = allocator == Allocator::MemAlloc ? core.heap.blocks : core.heap.pieces;
        displace(core, tasklet, blocks, span, frame.call);
        displace(core, tasklet, core.heap.pieces, span, frame.call);
        for (Tasklet& fetcher : core.threads())
            settleFetches(core, fetcher, span);
        core.wram.forEachWord(span.begin, span.end, [](Cell& cell, std::uint32_t) {
            cell.write = {};
            cell.state &= Cell::kUnknown | Cell::kWatched;
        });
        makeUndefined(core, span.begin + std::min(kept, size), roundedUpTo8(span.end));

        event.object = {.kind = Object::Kind::Heap,
                        .allocator = allocator,
                        .address = result.bits,
                        .size = size,
                        .born = frame.call};
        event.address = result.bits;
        event.size = size;
        const Tracked tracked{.object = event.object,
                              .allocatedBy = tasklet.id,
                              .pool = allocator == Allocator::Fsb ? frame.arguments[0] : 0};
        result.tag = core.objects.create(tracked, span, core.wanted.heapAccess ? 0 : ObjectTable::kEveryone);
        blocks[result.bits] = {static_cast<Address>(span.end), result.tag};
    }
    emitAtCall(core, tasklet, frame, event);
}

/// What freeing `pointer` would mean.
FreeEvent examineFree(Core& core, const Value& pointer, Allocator allocator, Address pool) {
    FreeEvent event;
    event.allocator = allocator;
    event.address = pointer.bits;
    const bool tagged = isStrong(pointer.tag) && (pointer.tag & kHeapTag) != 0;
    const Tracked* meant = core.objects.find(pointer.tag);
    const Tracked* there = core.objects.find(blockAt(core.heap.pieces, pointer.bits));
    // A stale pointer stays stale when its address has been handed out again.
    const bool stale = tagged && (meant == nullptr || meant->object.dead);
    event.object = stale && meant != nullptr ? meant->object : objectAt(core, Space::Wram, pointer.bits);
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

void retire(Core& core, Tasklet& tasklet, Address address, Site site) {
    core.objects.kill(blockAt(core.heap.pieces, address), site);
    core.heap.freedAt[address] = tasklet.clock;
    tick(core, tasklet);
}

void freeBlock(Core& core, Tasklet& tasklet, CallFrame& frame) {
    const bool pooled = (frame.allocatorRole & kPoolFree) != 0;
    FreeEvent event = examineFree(core, tasklet.registers[pooled ? 1 : 0], pooled ? Allocator::Fsb : Allocator::Buddy,
                                  pooled ? frame.arguments[0] : 0);
    emitAtCall(core, tasklet, frame, event);
    if ((frame.allocatorRole & kBuddyRealloc) != 0) // What becomes of the block shows only on return.
        frame.arguments[0] = event.target == Target::Block ? blockAt(core.heap.pieces, event.address) : 0;
    else if (event.target == Target::Block)
        retire(core, tasklet, event.address, frame.call);
}

void reallocate(Core& core, Tasklet& tasklet, const CallFrame& frame) {
    const Tag oldTag = frame.arguments[0];
    const Tracked* tracked = core.objects.find(oldTag);
    const Object old = tracked != nullptr ? tracked->object : Object{};
    const std::uint32_t size = frame.arguments[1];
    Value& result = tasklet.registers[0];
    const bool fits = size != 0 && std::int64_t{result.bits} + size <= core.chip.wramBytes;
    if (tracked != nullptr && !old.dead && result.bits == old.address && fits) {
        core.heap.pieces.erase(old.address);
        displace(core, tasklet, core.heap.pieces, spanOf(Space::Wram, old.address, size), frame.call);
        core.heap.pieces[old.address] = {old.address + size, oldTag};
        core.objects.resize(oldTag, size);
        makeUndefined(core, old.address + old.size, old.address + size);
        result = {result.bits, 0, oldTag};
        return;
    }
    if (tracked != nullptr && !old.dead && (result.bits != 0 || size == 0))
        retire(core, tasklet, old.address, frame.call);
    allocate(core, tasklet, frame, Allocator::Buddy, size, old.size);
}

} // namespace

void enterAllocator(Core& core, Tasklet& tasklet) {
    CallFrame& frame = tasklet.frames.back();
    if ((frame.allocatorRole & (kBuddyFree | kBuddyRealloc | kPoolFree)) != 0) {
        freeBlock(core, tasklet, frame);
    } else if ((frame.allocatorRole & kBuddyReset) != 0) {
        for (const auto& [address, extent] : core.heap.pieces)
            if (const Tracked* tracked = core.objects.find(extent.tag); tracked != nullptr && tracked->pool == 0)
                core.objects.kill(extent.tag, frame.call);
    }
}

void leaveAllocator(Core& core, Tasklet& tasklet, const CallFrame& frame) {
    const Roles role = frame.allocatorRole;
    if ((role & kHeapAlloc) != 0) {
        allocate(core, tasklet, frame, Allocator::MemAlloc, frame.arguments[0]);
    } else if ((role & kBuddyAlloc) != 0) {
        allocate(core, tasklet, frame, Allocator::Buddy, frame.arguments[0]);
    } else if ((role & kBuddyRealloc) != 0) {
        reallocate(core, tasklet, frame);
    } else if ((role & kPoolCreate) != 0) {
        core.heap.pools[tasklet.registers[0].bits] = frame.arguments[0] != 0 ? frame.arguments[0] : 8;
    } else if ((role & kPoolGet) != 0) {
        const auto pool = core.heap.pools.find(frame.arguments[0]);
        allocate(core, tasklet, frame, Allocator::Fsb, pool != core.heap.pools.end() ? pool->second : 0);
    }
}

void moveHeapTop(Core& core, Site site, Address top) {
    if (top < core.heap.top)
        for (const Heap::Blocks* blocks : {&core.heap.blocks, &core.heap.pieces})
            for (auto block = blocks->lower_bound(top); block != blocks->end(); ++block)
                core.objects.kill(block->second.tag, site);
    core.heap.top = std::max(top, core.program->heapStart);
    core.heap.launchPeak = std::max(core.heap.launchPeak, core.heap.top);
    core.usage.heapPeak = std::max(core.usage.heapPeak, core.heap.top - core.program->heapStart);
}

void reportFailedAllocation(Core& core, Tasklet& tasklet) {
    if (tasklet.frames.empty() || (tasklet.frames.back().allocatorRole & kHeapAlloc) == 0)
        return;
    AllocEvent event;
    event.allocator = Allocator::MemAlloc;
    event.asked = tasklet.frames.back().arguments[0];
    event.failed = true;
    event.available = std::max<std::int64_t>(core.chip.wramBytes - roundedUpTo8(core.heap.top), 0);
    emitAtCall(core, tasklet, tasklet.frames.back(), event);
}

Tag blockAt(const Heap::Blocks& blocks, Address address) {
    const auto after = blocks.upper_bound(address);
    return after != blocks.begin() && address < std::prev(after)->second.end ? std::prev(after)->second.tag : 0;
}

Object heapObjectAt(const Core& core, Address address) {
    for (const Heap::Blocks* blocks : {&core.heap.pieces, &core.heap.blocks})
        if (const Tag tag = blockAt(*blocks, address); tag != 0) {
            const Tracked* tracked = core.objects.find(tag);
            return tracked != nullptr ? tracked->object
                                      : Object{.kind = Object::Kind::Heap, .dead = true, .address = address};
        }
    return {};
}

} // namespace dpucheck::engine
