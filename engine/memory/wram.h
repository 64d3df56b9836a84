#pragma once

#include "base/zeroed_array.h"
#include "engine/code/code.h"
#include "engine/ordering/clock.h"

namespace dpucheck::engine {

constexpr unsigned kWramWords = kWramBytes / 4;

/// All that is known of one 4-byte word, in half a cache line. All zero is a defined 0 that nobody has accessed.
/// A tasklet is named by its bit.
class alignas(32) Cell {
public:
    Value value;
    Stamp write;

    /// Who read it since the last write.
    std::uint32_t readers() const { return state_ & kReaders; }
    /// Its bytes have writers of their own, which Races keeps.
    bool isSplit() const { return (state_ & kSplit) != 0; }
    /// An access to it means more: see Watch.
    bool isWatched() const { return (state_ & kWatched) != 0; }
    /// The trace has not shown its value.
    bool isUnknown() const { return (state_ & kUnknown) != 0; }
    /// It holds what a DMA brought from MRAM.
    bool isFetched() const { return (state_ & kFetched) != 0; }
    bool isFetchedOrUnknown() const { return (state_ & (kFetched | kUnknown)) != 0; }
    /// It was fetched, and loaded since.
    bool isReliedOn() const { return (state_ & (kFetched | kLoaded)) == (kFetched | kLoaded); }
    bool isSharedBeyond(std::uint32_t tasklet) const { return (state_ & (kReaders | kSplit) & ~tasklet) != 0; }
    bool isPlainToRead() const { return (state_ & (kSplit | kWatched)) == 0; }
    bool isPlainToWrite(std::uint32_t tasklet) const {
        return (state_ & (kReaders | kSplit | kWatched) & ~tasklet) == 0;
    }
    /// The bytes that narrow loads and stores have touched since it was fetched, or sent by the host; a bit each.
    unsigned narrowlyLoaded() const { return touched_ & 15; }
    unsigned narrowlyStored() const { return touched_ >> 4; }
    /// If so, all that is said above of fetches and loads is the same for the two.
    bool isUsedLike(const Cell& other) const { return ((state_ ^ other.state_) | (touched_ ^ other.touched_)) == 0; }
    /// The number of the tasklet whose DMA last filled it.
    int fetcher() const { return fetcher_; }

    void noteNarrowLoad(unsigned bytes) { touched_ |= bytes; }
    void noteNarrowStore(unsigned bytes) { touched_ |= bytes << 4; }
    void addReader(std::uint32_t tasklet) { state_ |= tasklet; }
    void dropReader(std::uint32_t tasklet) { state_ &= ~tasklet; }
    void setSplit(bool split) { state_ = (state_ & ~kSplit) | (split ? kSplit : 0); }
    void markWatched() { state_ |= kWatched; }
    /// A narrow load has shown these bits of it.
    void learn(Address address, std::uint32_t bits, std::uint32_t mask) {
        const unsigned shift = 8 * (address % 4);
        value.bits = (value.bits & ~(mask << shift)) | (bits & mask) << shift;
    }
    void markKnown() { state_ &= ~kUnknown; }
    void markLoaded() { state_ |= (state_ & kFetched) << 1; }
    /// Some of its bytes were stored.
    void markStored() { state_ &= ~kFetched; }
    /// All of a word that was plain to write was stored.
    void markReplaced() { state_ &= kLoaded; }
    void markFetched(int fetcher) {
        state_ = (state_ & kWatched) | kFetched | kUnknown;
        touched_ = 0;
        fetcher_ = fetcher;
    }
    /// A DMA takes it to MRAM, so what was computed from its fetched value counts after all.
    void markWrittenBack() { state_ |= (state_ & kLoaded) >> 1; }
    void markSentByHost() {
        forgetAllBut(kWatched);
        state_ |= kUnknown;
        touched_ = 0;
    }
    void markAllocated() { forgetAllBut(kUnknown | kWatched); }
    void forgetOrdering() { forgetAllBut(~(kReaders | kSplit)); }

private:
    static constexpr std::uint32_t kReaders = (1U << kMaxTasklets) - 1, kFetched = 1U << 24, kLoaded = kFetched << 1,
                                   kUnknown = 1U << 26, kSplit = 1U << 27, kWatched = 1U << 28;

    void forgetAllBut(std::uint32_t kept) {
        write = {};
        state_ &= kept;
    }

    std::uint32_t state_ = 0;
    std::uint16_t touched_ = 0, fetcher_ = 0; ///< A store of a single byte would make loops reload everything.
};
static_assert(sizeof(Cell) == 32);

/// The shadow of WRAM.
class Wram {
public:
    void load(const Code& code);
    void forgetOrdering();
    std::size_t footprint() const { return cells_.footprint(); }

    Cell* cells() { return cells_.data(); }
    const Cell* cells() const { return cells_.data(); }
    Cell& at(Address address) { return cells_[address / 4]; }
    const Cell& at(Address address) const { return cells_[address / 4]; }
    /// For one that may never have been touched, and is about to be read and then changed.
    Cell& claim(Address address) {
        cells_.claim(address / 4);
        return at(address);
    }

    /// Calls `visit(cell, mask)` for each word of [begin, end), with the bits of the word that lie in the range.
    template <typename Visit>
    void forEachWord(Address begin, Address end, Visit visit) {
        visitWords(cells(), begin, end, visit);
    }
    template <typename Visit>
    void forEachWord(Address begin, Address end, Visit visit) const {
        visitWords(cells(), begin, end, visit);
    }

private:
    static void visitWords(auto* cells, Address begin, Address end, auto& visit) {
        for (Address word = begin & ~3U; word < end && begin < end; word += 4) {
            const std::uint32_t from = word < begin ? ~0U << 8 * (begin - word) : ~0U;
            const std::uint32_t upTo = end - word < 4 ? ~(~0U << 8 * (end - word)) : ~0U;
            visit(cells[word / 4], from & upTo);
        }
    }

    base::ZeroedArray<Cell, kWramWords> cells_;
};

} // namespace dpucheck::engine
