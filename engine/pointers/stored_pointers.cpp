#include "engine/pointers/stored_pointers.h"

#include "engine/state/machine_state.h"

namespace dpucheck::engine {
namespace {

constexpr std::size_t kMostStoredPointers = 4096;

/// Integers have tags too, by accident.
bool pointsIntoItsObject(const MachineState& state, const Value& value) {
    if (const Tracked* block = isStrong(value.tag) ? state.objects.find(value.tag) : nullptr)
        return block->object.kind == Object::Kind::Heap && value.bits - block->object.address <= block->object.size;
    const auto [anchor, rival] = state.objects.anchorsOf(value.tag);
    const auto reaches = [&](const Global* global) {
        return global != nullptr && value.bits - global->address <= global->size;
    };
    return anchor != nullptr && anchor->exact && rival == nullptr && (reaches(anchor->mram) || reaches(anchor->wram));
}

} // namespace

void StoredPointers::store(MachineState& state, const Move& move) {
    for (Address offset = 0; offset < move.size && tags_.size() < kMostStoredPointers; offset += 4) {
        const Cell& cell = state.wram.at(move.wram + offset);
        const Tag tag = cell.value.tag;
        if (tag == 0)
            continue;
        // One that is not known has only passed through. Every zero has a tag, so there the source must tell.
        if (cell.isUnknown() ||
            (pointsIntoItsObject(state, cell.value) &&
             (tag >= kInteriorTag || state.verdicts.namesMram(*state.code, *state.objects.anchorsOf(tag)[0]))))
            tags_[move.mram + offset] = tag;
    }
}

void StoredPointers::fetch(MachineState& state, const Move& move) const {
    for (auto at = tags_.lower_bound(move.mram); at != tags_.end() && at->first < move.mram + move.size; ++at) {
        // A later launch may rightly count on getting the same block again.
        const Tracked* block = isStrong(at->second) ? state.objects.find(at->second) : nullptr;
        if (!isStrong(at->second) || (block != nullptr && !block->object.dead))
            state.wram.at(move.wram + (at->first - move.mram)).value.tag = at->second;
    }
}

} // namespace dpucheck::engine
