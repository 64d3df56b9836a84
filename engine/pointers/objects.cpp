#include "engine/pointers/objects.h"

namespace dpucheck::engine {
namespace {

constexpr Tag kGeneration = 1U << 16, kGenerations = kHeapTag - kGeneration;
constexpr std::size_t kRememberedFrames = 256, kRememberedBlocks = 4096;

Bounds boundsFor(Tag tag, const Span& span, std::uint32_t users) {
    return {tag, static_cast<Address>(span.begin), span.empty() ? 0 : static_cast<std::uint32_t>(span.end - span.begin),
            users};
}

} // namespace

void ObjectTable::setStack(unsigned tasklet, Program::Stack stack, std::uint32_t users) {
    bounds_[indexOf(stackTag(tasklet))] = {stackTag(tasklet), stack.base, stack.size, users};
}

Tag ObjectTable::addAnchor(Tag strength, const AddressAnchor& anchor, Span unchecked, std::uint32_t users) {
    if (anchors_.size() == kMostAnchors)
        return 0;
    const Tag tag = strength | firstEntry_++;
    anchors_.push_back(anchor);
    bounds_.push_back(boundsFor(tag, unchecked, users));
    return tag;
}

std::uint32_t ObjectTable::addEntry() {
    entries_.emplace_back();
    bounds_.emplace_back();
    return bounds_.size() - 1;
}

Tag ObjectTable::eitherOf(Tag first, Tag second, Address sum) {
    if (first == second)
        return first;
    if (first < second)
        std::swap(first, second);
    if (indexOf(first) >= firstEntry_) {
        const auto& pair = entries_[indexOf(first) - firstEntry_].pair;
        return pair[0] == second || pair[1] == second ? first : 0;
    }
    const auto [entry, isNew] = pairTags_.try_emplace(std::uint64_t{first} << 32 | second, 0);
    if (isNew && pairs_ < kMostPairs) {
        entry->second = kWeakTag | addEntry();
        entries_.back().pair = {first, second};
        ++pairs_;
        // The quick check can try only one of the two: the one that the first sum points into.
        Bounds likelier = boundsOf(sum - boundsOf(first).begin < boundsOf(first).size ? first : second);
        likelier.tag = entry->second;
        bounds_[indexOf(entry->second)] = likelier;
    }
    return entry->second;
}

std::array<const AddressAnchor*, 2> ObjectTable::anchorsOf(Tag tag) const {
    const auto anchor = [&](Tag single) { return &anchors_[indexOf(single) - kFirstAnchor]; };
    if (tag == 0 || tag == kLoadedNullTag || (tag & kStrongTag) != 0)
        return {};
    if (indexOf(tag) < firstEntry_)
        return {anchor(tag), nullptr};
    const auto& pair = entries_[indexOf(tag) - firstEntry_].pair;
    return {anchor(pair[0]), anchor(pair[1])};
}

Tag ObjectTable::create(const Tracked& tracked, Span unchecked, std::uint32_t users) {
    const bool onHeap = tracked.object.kind == Object::Kind::Heap;
    std::deque<std::uint32_t>& dead = dead_[onHeap ? 1 : 0];
    const bool full = entries_.size() - pairs_ == kMostTracked;
    std::uint32_t index = 0;
    if (dead.size() > (onHeap ? kRememberedBlocks : kRememberedFrames) || (full && !dead.empty())) {
        index = dead.front();
        dead.pop_front();
    } else if (full) {
        return 0;
    } else {
        index = addEntry();
    }
    Tracked& entry = entryOf(index);
    const Tag tag = kStrongTag | (onHeap ? kHeapTag : 0) | ((entry.tag + kGeneration) & kGenerations) | index;
    entry = tracked;
    entry.tag = tag;
    bounds_[index] = boundsFor(tag, unchecked, users);
    return tag;
}

const Tracked* ObjectTable::find(Tag tag) const {
    const std::uint32_t index = indexOf(tag) - firstEntry_;
    return index < entries_.size() && entries_[index].tracked.tag == tag ? &entries_[index].tracked : nullptr;
}

void ObjectTable::accountFor(Tag tag) {
    if ((tag & kHeapTag) != 0 && find(tag) != nullptr)
        entryOf(tag).accountedFor = true;
}

void ObjectTable::resize(Tag tag, std::uint32_t size) {
    entryOf(tag).object.size = bounds_[indexOf(tag)].size = size;
}

void ObjectTable::kill(Tag tag, Site site) {
    if (const Tracked* tracked = find(tag); tracked == nullptr || tracked->object.dead)
        return;
    entryOf(tag).object.dead = true;
    entryOf(tag).object.died = site;
    bounds_[indexOf(tag)].users = 0;
    dead_[(tag & kHeapTag) != 0 ? 1 : 0].push_back(indexOf(tag));
}

} // namespace dpucheck::engine
