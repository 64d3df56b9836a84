#include "engine/heap/heap.h"

namespace dpucheck::engine {
namespace {

Tag tagAt(const Heap::Blocks& blocks, Address address) {
    const auto after = blocks.upper_bound(address);
    return after != blocks.begin() && address < std::prev(after)->second.end ? std::prev(after)->second.tag : 0;
}

std::optional<Stamp> firstUnordered(std::span<const Stamp> stamps, const Tasklet& tasklet) {
    const auto found = std::ranges::find_if(stamps, [&](Stamp stamp) { return !tasklet.clock.follows(stamp.epoch); });
    return found == stamps.end() ? std::nullopt : std::optional(*found);
}

} // namespace

std::optional<Stamp> Heap::noteReset(const Tasklet& tasklet, Stamp reset) {
    resets_[tasklet.id] = reset;
    return firstUnordered(allocations_, tasklet);
}

std::optional<Stamp> Heap::noteAllocation(const Tasklet& tasklet, Site site) {
    allocations_[tasklet.id] = {tasklet.epoch | kEpochBytes, site};
    return firstUnordered(resets_, tasklet);
}

void Heap::load(Address start, Address top) {
    *this = {};
    start_ = peak_ = launchPeak_ = start;
    top_ = std::max(start, top);
}

void Heap::moveTop(ObjectTable& objects, Address top, Site site) {
    if (top < top_)
        for (const Blocks* blocks : {&blocks_, &pieces_})
            for (auto block = blocks->lower_bound(top); block != blocks->end(); ++block)
                objects.kill(block->second.tag, site);
    top_ = std::max(top, start_);
    launchPeak_ = std::max(launchPeak_, top_);
    peak_ = std::max(peak_, top_);
}

void Heap::makeRoom(ObjectTable& objects, Tasklet& tasklet, Allocator allocator, const Span& span, Site site) {
    if (allocator == Allocator::MemAlloc)
        displace(objects, tasklet, blocks_, span, site);
    displace(objects, tasklet, pieces_, span, site);
}

void Heap::add(Allocator allocator, const Span& span, Tag tag) {
    (allocator == Allocator::MemAlloc ? blocks_ : pieces_)[span.begin] = {static_cast<Address>(span.end), tag};
}

void Heap::resize(ObjectTable& objects, Tasklet& tasklet, Tag tag, const Span& span, Site site) {
    pieces_.erase(span.begin);
    displace(objects, tasklet, pieces_, span, site);
    add(Allocator::Buddy, span, tag);
    objects.resize(tag, span.end - span.begin);
}

void Heap::retire(ObjectTable& objects, const Tasklet& tasklet, Address address, Site site) {
    objects.kill(pieceAt(address), site);
    freedAt_[address] = tasklet.clock;
}

void Heap::resetBuddy(ObjectTable& objects, Site site) {
    for (const auto& [address, extent] : pieces_)
        if (const Tracked* tracked = objects.find(extent.tag); tracked != nullptr && tracked->pool == 0)
            objects.kill(extent.tag, site);
}

Tag Heap::blockAt(Address address) const {
    return tagAt(blocks_, address);
}

Tag Heap::pieceAt(Address address) const {
    return tagAt(pieces_, address);
}

Object Heap::objectAt(const ObjectTable& objects, Address address) const {
    for (const Blocks* blocks : {&pieces_, &blocks_})
        if (const Tag tag = tagAt(*blocks, address); tag != 0) {
            const Tracked* tracked = objects.find(tag);
            return tracked != nullptr ? tracked->object
                                      : Object{.kind = Object::Kind::Heap, .dead = true, .address = address};
        }
    return {};
}

std::uint32_t Heap::blockSizeOf(Address pool) const {
    const auto found = pools_.find(pool);
    return found != pools_.end() ? found->second : 0;
}

void Heap::displace(ObjectTable& objects, Tasklet& tasklet, Blocks& blocks, const Span& span, Site site) {
    auto block = blocks.upper_bound(span.begin);
    if (block != blocks.begin() && std::prev(block)->second.end > span.begin)
        --block;
    for (; block != blocks.end() && block->first < span.end; block = blocks.erase(block)) {
        objects.kill(block->second.tag, site);
        if (const auto freed = freedAt_.extract(block->first))
            tasklet.clock.join(freed.mapped());
    }
}

} // namespace dpucheck::engine
