#pragma once

#include "base/shared_pages.h"
#include "engine/host_events.h"

#include <map>

namespace dpucheck::engine {

/// Who has written and who has read each word of MRAM. It is kept only while the host's calls are known.
class Ledger {
public:
    /// Of 64 words, a bit each.
    struct Marks {
        std::uint64_t read = 0;     ///< By a DMA, since the host last wrote them.
        std::uint64_t written = 0;  ///< Likewise.
        std::uint64_t consumed = 0; ///< Read by either side since the DPU last wrote them.
    };
    using Test = std::uint64_t (*)(const Marks&);
    static std::uint64_t isRead(const Marks& marks) { return marks.read; }
    static std::uint64_t isTouched(const Marks& marks) { return marks.read | marks.written; }
    static std::uint64_t isUntouched(const Marks& marks) { return ~isTouched(marks); }
    static std::uint64_t isUnwritten(const Marks& marks) { return ~marks.written; }
    static std::uint64_t isLeft(const Marks& marks) { return marks.written & ~marks.consumed; }
    static std::uint64_t isNotLeft(const Marks& marks) { return ~isLeft(marks); }

    /// Bytes that one line of the host has copied between two launches.
    struct Copy {
        Span span;
        SharedStack stack;
        std::uint32_t launches = 0; ///< Before it.
        bool isCut = false;         ///< A later copy has replaced some of it.
    };
    using Copies = std::map<std::int64_t, Copy>; ///< By their first byte. They do not overlap.

    void keep() { isKept_ = !isOverwhelmed_; }
    bool isKept() const { return isKept_; }
    void noteSent(const Copy& copy);
    void noteFetched(const Copy& copy);
    void noteDma(const Span& span, bool writes);

    const Copies& sent() const { return sent_; }
    const Copies& fetched() const { return fetched_; }
    static const Copy* copyAt(const Copies& copies, std::int64_t address);

    /// Where the words from `from` on stop passing the test, at the latest `limit`. With a lower `limit`, it goes down.
    std::int64_t runEnd(std::int64_t from, std::int64_t limit, Test test) const;
    /// One past the last byte that a DMA has touched, roughly.
    std::int64_t reach() const { return static_cast<std::int64_t>(pages_.size()) * kPageBytes; }
    Marks marksAt(std::int64_t address) const;
    std::size_t footprint() const { return pages_.footprint() + (sent_.size() + fetched_.size()) * 2 * kBytesOfEntry; }

private:
    static constexpr std::int64_t kGroupBytes = 64 * 8, kPageBytes = 64 * kGroupBytes;

    template <typename Change>
    void update(const Span& span, bool makesPages, Change change);
    void enter(Copies& copies, Copy copy);

    bool isKept_ = false, isOverwhelmed_ = false;
    base::SharedPages<std::array<Marks, kPageBytes / kGroupBytes>> pages_;
    Copies sent_, fetched_;
};

} // namespace dpucheck::engine
