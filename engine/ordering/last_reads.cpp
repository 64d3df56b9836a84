#include "engine/ordering/last_reads.h"

namespace dpucheck::engine {

LastReads::View LastReads::makeRoom(unsigned tasklet, std::uint32_t first, std::uint32_t end) {
    constexpr std::size_t kUsualPages = 96;
    if (tables_[tasklet] == 0) {
        stamps_.reserve(kUsualPages * kPageWords);
        offsets_.reserve((kMaxTasklets + 1) * kPages);
        offsets_.resize(offsets_.size() + kPages);
        tables_[tasklet] = offsets_.size() / kPages - 1;
    }
    for (std::uint32_t page = first / kPageWords; page * kPageWords < end; ++page)
        if (std::uint32_t& offset = offsets_[tables_[tasklet] * kPages + page]; offset == 0) {
            stamps_.resize(stamps_.size() + kPageWords);
            offset = stamps_.size() + kWramWords - (page + 1) * kPageWords;
        }
    return of(tasklet);
}

void LastReads::fill(unsigned tasklet, std::uint32_t first, std::uint32_t end, Stamp read) {
    const View reads = makeRoom(tasklet, first, end);
    for (std::uint32_t next = 0; first < end; first = next) {
        next = std::min(end, (first / kPageWords + 1) * kPageWords);
        std::fill_n(&reads[first], next - first, read);
    }
}

} // namespace dpucheck::engine
