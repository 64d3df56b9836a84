#pragma once

// What the tags of pointers stand for.

#include "engine/events.h"
#include "engine/memory/value.h"

#include <deque>
#include <unordered_map>

namespace dpucheck::engine {

/// All that an ordinary load or store needs to know of its object.
struct alignas(16) Bounds {
    Tag tag;
    Address begin;
    std::uint32_t size;
    std::uint32_t users; ///< The tasklets whose accesses need no closer look, a bit each.
};

/// An instruction whose constant may be the address of a global.
struct AddressAnchor {
    Pc pc = 0;
    const Global* wram = nullptr;
    const Global* mram = nullptr;
    bool mramHeap = false;
    bool exact = true; ///< The constant is the first byte of the variable, not one inside it or just before it.
};

/// The object of a strong tag.
struct Tracked {
    Object object;
    Tag tag = 0;
    Pc anchor = 0;      ///< Of a local: the instruction that took its address,
    bool exact = false; ///< and whether that was the address of its first byte.
    int allocatedBy = kNoTasklet;
    std::uint32_t launch = 0;  ///< Of its allocation.
    Address pool = 0;          ///< Of a fixed-size block.
    bool accountedFor = false; ///< Of a block: its address went to MRAM or was packed, or its loss was reported.
};

class ObjectTable {
public:
    static constexpr std::uint32_t kEveryone = ~0U;

    std::size_t footprint() const { return bounds_.size() * sizeof(Bounds) + entries_.size() * sizeof(Entry); }

    /// They move when a tag is made.
    const Bounds* bounds() const { return bounds_.data(); }
    const Bounds& boundsOf(Tag tag) const { return bounds_[indexOf(tag)]; }
    static constexpr std::uint32_t indexOf(Tag tag) { return tag & 0xffff; }

    /// The tag of r22.
    static constexpr Tag stackTag(unsigned tasklet) { return kStrongTag | (1 + tasklet); }
    static constexpr bool isStackTag(Tag tag) { return tag > kStrongTag && tag <= stackTag(kMaxTasklets); }
    void setStack(unsigned tasklet, Program::Stack stack, std::uint32_t users);

    /// Accesses by `users` within `unchecked` are ordinary. All anchors come before the other tags.
    Tag addAnchor(Tag strength, const AddressAnchor& anchor, Span unchecked, std::uint32_t users);
    /// The tag of the sum of two weakly tagged values, either of which may be a plain integer.
    Tag eitherOf(Tag first, Tag second, Address sum);
    /// The one or two anchors of a weak tag; the others are null.
    std::array<const AddressAnchor*, 2> anchorsOf(Tag tag) const;

    /// 0 if there is no room. Accesses by `users` within `unchecked` are ordinary.
    Tag create(const Tracked& tracked, Span unchecked, std::uint32_t users);
    /// Null if the object has been dead for so long that it is forgotten.
    const Tracked* find(Tag tag) const;
    /// From now on the block is no leak.
    void accountFor(Tag tag);
    void resize(Tag tag, std::uint32_t size);
    void kill(Tag tag, Site site);

private:
    static constexpr std::uint32_t kFirstAnchor = 32, kMostAnchors = kIramSlots, kMostPairs = 4096,
                                   kMostTracked = 65536 - kFirstAnchor - kMostAnchors - kMostPairs;

    /// What a tag that the run has made stands for: one of the two.
    struct Entry {
        Tracked tracked;
        std::array<Tag, 2> pair{};
    };

    Tracked& entryOf(Tag tag) { return entries_[indexOf(tag) - firstEntry_].tracked; }
    std::uint32_t addEntry();

    std::vector<Bounds> bounds_ = std::vector<Bounds>(kFirstAnchor);
    std::vector<AddressAnchor> anchors_;
    std::uint32_t firstEntry_ = kFirstAnchor, pairs_ = 0;
    std::vector<Entry> entries_;
    std::unordered_map<std::uint64_t, Tag> pairTags_;
    /// Dead frames and dead blocks, oldest first. They are remembered a while, to name what a stale pointer meant.
    std::array<std::deque<std::uint32_t>, 2> dead_;
};

} // namespace dpucheck::engine
