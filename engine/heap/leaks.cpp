#include "engine/heap/leaks.h"

#include <set>

namespace dpucheck::engine {
namespace {

/// A conservative trace: any defined word that holds an address in a block, or carries its tag, keeps it.
class Marker {
public:
    explicit Marker(const Core& core) : core_(core) {}

    bool isMarked(Tag tag) const { return marked_.contains(tag); }
    const Tracked* livePiece(Tag tag) const {
        const Tracked* tracked = core_.objects.find(tag);
        return tracked != nullptr && !tracked->object.dead && tracked->object.allocator > Allocator::MemAlloc ? tracked
                                                                                                              : nullptr;
    }

    void markFrom(const Span& root) {
        for (std::vector<Span> pending{root}; !pending.empty();) {
            const Span span = pending.back();
            pending.pop_back();
            core_.wram.forEachWord(
                span.begin, std::min<std::int64_t>(span.end, kWramBytes), [&](const Cell& cell, std::uint32_t) {
                    if (cell.value.undefined != 0)
                        return;
                    for (const Tag tag : {cell.value.tag, blockAt(core_.heap.pieces, cell.value.bits)})
                        if (const Tracked* piece = livePiece(tag); piece != nullptr && marked_.insert(tag).second)
                            pending.push_back(spanOf(piece->object));
                });
        }
    }

private:
    const Core& core_;
    std::set<Tag> marked_;
};

void markRoots(const Core& core, Marker& marker) {
    for (const Global& global : core.program->globals)
        if (global.space == Space::Wram && !global.runtime)
            marker.markFrom(spanOf(Space::Wram, global.address, global.size));
    for (const Tasklet& tasklet : core.threads()) // A tasklet that called `exit` still has its frames.
        for (const CallFrame& frame : tasklet.frames)
            marker.markFrom(spanOf(Space::Wram, frame.base, frame.size));
    for (const Heap::Blocks* blocks : {&core.heap.blocks, &core.heap.pieces})
        for (const auto& [address, extent] : *blocks) {
            const Tracked* tracked = core.objects.find(extent.tag);
            if (tracked == nullptr || tracked->object.dead)
                continue;
            const bool isArena = (core.contexts.rolesAt(tracked->object.born) & (kBuddyInit | kPoolCreate)) != 0;
            if (blocks == &core.heap.blocks ? !isArena : tracked->accountedFor)
                marker.markFrom(spanOf(tracked->object));
        }
}

} // namespace

void reportLeaks(Core& core) {
    if (core.heap.pieces.empty())
        return;
    Marker marker(core);
    markRoots(core, marker);
    std::vector<Tag> lost;
    for (const auto& [address, extent] : core.heap.pieces)
        if (const Tracked* piece = marker.livePiece(extent.tag);
            piece != nullptr && !piece->accountedFor && !marker.isMarked(extent.tag))
            lost.push_back(extent.tag);

    // A block that another lost one leads to is lost indirectly; of a ring, the first stands for all.
    std::set<Tag> ringLeaders;
    for (const Tag tag : lost) {
        if (marker.isMarked(tag))
            continue;
        marker.markFrom(spanOf(core.objects.find(tag)->object));
        if (marker.isMarked(tag))
            ringLeaders.insert(tag);
    }
    for (const Tag tag : lost) {
        Tracked& block = *core.objects.find(tag);
        block.accountedFor = true;
        LeakEvent event;
        event.tasklet = block.allocatedBy;
        event.site = block.object.born;
        event.object = block.object;
        event.address = block.object.address;
        event.size = block.object.size;
        event.indirect = marker.isMarked(tag) && !ringLeaders.contains(tag);
        core.emit(event);
    }
}

} // namespace dpucheck::engine
