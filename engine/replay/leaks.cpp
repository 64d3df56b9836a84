#include "engine/replay/leaks.h"

#include <set>

namespace dpucheck::engine {
namespace {

/// A conservative trace: any defined word that holds an address in a block, or carries its tag, keeps it.
class Marker {
public:
    /// It follows either the blocks of `mem_alloc`, or the pieces inside them.
    Marker(const MachineState& state, bool ofBlocks) : state_(state), ofBlocks_(ofBlocks) {}

    bool isMarked(Tag tag) const { return marked_.contains(tag); }
    const Tracked* livePiece(Tag tag) const {
        const Tracked* tracked = state_.objects.find(tag);
        if (tracked == nullptr || tracked->object.dead)
            return nullptr;
        const Allocator from = tracked->object.allocator;
        return (ofBlocks_ ? from == Allocator::MemAlloc : from == Allocator::Buddy || from == Allocator::Fsb) ? tracked
                                                                                                              : nullptr;
    }

    void markFrom(const Span& root) {
        for (std::vector<Span> pending{root}; !pending.empty();) {
            const Span span = pending.back();
            pending.pop_back();
            state_.wram.forEachWord(
                span.begin, std::min<std::int64_t>(span.end, kWramBytes), [&](const Cell& cell, std::uint32_t) {
                    if (cell.value.undefined != 0)
                        return;
                    for (const Tag tag : {cell.value.tag, ofBlocks_ ? state_.heap.blockAt(cell.value.bits)
                                                                    : state_.heap.pieceAt(cell.value.bits)})
                        if (const Tracked* piece = livePiece(tag); piece != nullptr && marked_.insert(tag).second)
                            pending.push_back(piece->object.span());
                });
        }
    }

private:
    const MachineState& state_;
    bool ofBlocks_;
    std::set<Tag> marked_;
};

void markRoots(const MachineState& state, Marker& marker) {
    for (const Global& global : state.program().globals)
        if (global.space == Space::Wram && !global.runtime)
            marker.markFrom(spanOf(Space::Wram, global.address, global.size));
    for (const Tasklet& tasklet : state.threads()) // A tasklet that called `exit` still has its frames.
        for (const CallFrame& frame : state.stacks.of(tasklet))
            marker.markFrom(spanOf(Space::Wram, frame.base, frame.size));
    for (const Heap::Blocks* blocks : {&state.heap.blocks(), &state.heap.pieces()})
        for (const auto& [address, extent] : *blocks) {
            const Tracked* tracked = state.objects.find(extent.tag);
            if (tracked == nullptr || tracked->object.dead)
                continue;
            const bool isArena = (state.contexts.rolesAt(tracked->object.born) & (kBuddyInit | kPoolCreate)) != 0;
            if (blocks == &state.heap.blocks() ? !isArena : tracked->accountedFor)
                marker.markFrom(tracked->object.span());
        }
}

void reportLoss(Replay& replay, Tag tag, bool indirect) {
    replay.objects.accountFor(tag);
    const Tracked& block = *replay.objects.find(tag);
    LeakEvent event;
    event.tasklet = block.allocatedBy;
    event.site = block.object.born;
    event.object = block.object;
    event.address = block.object.address;
    event.size = block.object.size;
    event.indirect = indirect;
    replay.emit(event);
}

/// A block of `mem_alloc` is never freed singly, so losing one matters only if every launch adds to them.
void reportGrowth(Replay& replay) {
    Marker marker(replay, true);
    std::set<Site> current;
    std::vector<const Tracked*> earlier;
    for (const auto& [address, extent] : replay.heap.blocks())
        if (const Tracked* block = marker.livePiece(extent.tag);
            block != nullptr && block->launch == replay.scheduler.launch())
            current.insert(block->object.born);
        else if (block != nullptr)
            earlier.push_back(block);
    std::erase_if(earlier,
                  [&](const Tracked* block) { return block->accountedFor || !current.contains(block->object.born); });
    if (earlier.empty())
        return;
    for (const Global& global : replay.program().globals)
        if (global.space == Space::Wram)
            marker.markFrom(spanOf(Space::Wram, global.address, global.size));
    for (const Tracked* block : earlier)
        if (!marker.isMarked(block->tag))
            reportLoss(replay, block->tag, false);
}

} // namespace

void reportLeaks(Replay& replay) {
    reportGrowth(replay);
    if (replay.heap.pieces().empty())
        return;
    Marker marker(replay, false);
    markRoots(replay, marker);
    std::vector<Tag> lost;
    for (const auto& [address, extent] : replay.heap.pieces())
        if (const Tracked* piece = marker.livePiece(extent.tag);
            piece != nullptr && !piece->accountedFor && !marker.isMarked(extent.tag))
            lost.push_back(extent.tag);

    // A block that another lost one leads to is lost indirectly; of a ring, the first stands for all.
    std::set<Tag> ringLeaders;
    for (const Tag tag : lost) {
        if (marker.isMarked(tag))
            continue;
        marker.markFrom(replay.objects.find(tag)->object.span());
        if (marker.isMarked(tag))
            ringLeaders.insert(tag);
    }
    for (const Tag tag : lost)
        reportLoss(replay, tag, marker.isMarked(tag) && !ringLeaders.contains(tag));
}

} // namespace dpucheck::engine
