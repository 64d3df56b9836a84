#pragma once

#include "dpu/records.h"
#include "engine/memory/wram.h"

#include <vector>

namespace dpucheck::engine {

/// Each tasklet's last read of each word of WRAM, which is named by its number. Room is made a page at a time.
class LastReads {
public:
    static constexpr unsigned kPageWords = 128, kPages = kWramWords / kPageWords;

    /// The reads of one tasklet, until room is next made.
    class View {
    public:
        View(Stamp* stamps, const std::uint32_t* offsets) : stamps_(stamps), offsets_(offsets) {}

        bool hasRoomFor(std::uint32_t word) const { return offsets_[word / kPageWords] != 0; }
        Stamp& operator[](std::uint32_t word) const {
            return stamps_[std::size_t{offsets_[word / kPageWords] + word} - kWramWords];
        }

    private:
        Stamp* stamps_;
        const std::uint32_t* offsets_;
    };

    /// For any thread number that a record can hold.
    View of(unsigned tasklet) { return {stamps_.data(), offsetsOf(tasklet)}; }
    Stamp at(unsigned tasklet, std::uint32_t word) const {
        const std::uint32_t offset = offsetsOf(tasklet)[word / kPageWords];
        return offset != 0 ? stamps_[offset + word - kWramWords] : Stamp();
    }
    /// For the words from `first` up to `end`.
    View makeRoom(unsigned tasklet, std::uint32_t first, std::uint32_t end);
    void fill(unsigned tasklet, std::uint32_t first, std::uint32_t end, Stamp read);
    std::size_t footprint() const { return stamps_.size() * sizeof(Stamp) + offsets_.size() * sizeof(std::uint32_t); }

private:
    const std::uint32_t* offsetsOf(unsigned tasklet) const { return &offsets_[tables_[tasklet] * kPages]; }

    std::vector<Stamp> stamps_;
    /// Tables by page: what to add to a word for its place in `stamps_` plus kWramWords, or 0. The first stays empty.
    std::vector<std::uint32_t> offsets_ = std::vector<std::uint32_t>(kPages);
    std::array<std::uint8_t, Step::kThreadMask + 1> tables_{}; ///< By tasklet.
};

} // namespace dpucheck::engine
