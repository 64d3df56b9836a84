#include "engine/memory/contents.h"

#include "engine/state/machine_state.h"

namespace dpucheck::engine {

unsigned knownBytesAt(const MachineState& state, Address word) {
    const Cell& cell = state.wram.at(word);
    return cell.isUnknown() ? cell.narrowlyLoaded() | cell.narrowlyStored() : 15;
}

std::optional<std::uint8_t> Contents::at(Address address) const {
    const Page* page = pages_.find(address / 4 / kPageWords);
    const unsigned index = address / 4 % kPageWords;
    if (!isComplete_ && (page == nullptr || (page->known[index] >> address % 4 & 1) == 0))
        return std::nullopt;
    return page != nullptr ? page->words[index] >> 8 * (address % 4) : 0;
}

void Contents::supply(Address address, std::span<const std::byte> bytes, const Contents* alike) {
    constexpr std::size_t kPageBytes = sizeof(Page::words);
    while (!bytes.empty()) {
        const std::size_t size = std::min(bytes.size(), kPageBytes - address % kPageBytes);
        const std::size_t index = address / kPageBytes;
        const Page* theirs = alike != nullptr && size == kPageBytes ? alike->pages_.find(index) : nullptr;
        if (theirs != nullptr && std::memcmp(theirs->words.data(), bytes.data(), size) == 0)
            pages_.shareWith(alike->pages_, index);
        else
            std::memcpy(reinterpret_cast<std::byte*>(pages_.edit(index).words.data()) + address % kPageBytes,
                        bytes.data(), size);
        address += size;
        bytes = bytes.subspan(size);
    }
}

void Contents::forget(const Span& span) {
    for (std::int64_t word = span.begin / 4; !isComplete_ && 4 * word < span.end; ++word)
        if (pages_.find(word / kPageWords) != nullptr)
            pages_.edit(word / kPageWords).known[word % kPageWords] = 0;
        else
            word |= kPageWords - 1;
}

void Contents::move(MachineState& state, const Move& move) {
    static const Page kBlank;
    for (Address done = 0, count = 0; done < move.size / 4; done += count) {
        const Address word = move.mram / 4 + done, first = word % kPageWords;
        count = std::min(move.size / 4 - done, kPageWords - first);
        Cell* const cells = &state.wram.at(move.wram + 4 * done);
        if (move.toMram) {
            Page& page = pages_.edit(word / kPageWords);
            for (Address index = 0; index < count; ++index) {
                page.words[first + index] = cells[index].value.bits;
                page.known[first + index] = knownBytesAt(state, move.wram + 4 * (done + index));
            }
            continue;
        }
        const Page* page = pages_.find(word / kPageWords);
        if (page == nullptr && !isComplete_)
            continue;
        page = page != nullptr ? page : &kBlank;
        for (Address index = 0; index < count; ++index)
            if (isComplete_ || page->known[first + index] == 15) {
                cells[index].value.bits = page->words[first + index];
                cells[index].markKnown();
            }
    }
}

} // namespace dpucheck::engine
