#include "simulator/host/parcel.h"

#include <algorithm>
#include <cstring>

namespace dpucheck::simulator {

std::shared_ptr<const Mram::Page> PagePool::share(std::shared_ptr<const Mram::Page> page, const base::Digest& digest) {
    const std::lock_guard lock(mutex_);
    if (pages_.size() > nextSweep_) {
        std::erase_if(pages_, [](const auto& entry) { return entry.second.expired(); });
        nextSweep_ = 2 * pages_.size() + 1024;
    }
    std::weak_ptr<const Mram::Page>& entry = pages_[digest];
    if (std::shared_ptr<const Mram::Page> known = entry.lock())
        return known;
    entry = page;
    return page;
}

Parcel::Parcel(const dpu::Span& target, const std::function<void(std::span<std::byte>)>& fill, PagePool* pool)
    : span(target) {
    for (auto at = static_cast<std::size_t>(span.begin), end = static_cast<std::size_t>(span.end); at < end;) {
        std::shared_ptr<Mram::Page> page = Mram::newPage();
        const std::span bytes(page->data(), std::min(end - at, Mram::kPageBytes - at % Mram::kPageBytes));
        fill(bytes);
        Piece& piece = pieces.emplace_back(Piece{std::move(page), bytes.size(), base::digestOfBytes(bytes)});
        if (pool != nullptr && piece.size == Mram::kPageBytes && span.space == dpu::Space::Mram)
            piece.page = pool->share(std::move(piece.page), piece.digest);
        at += piece.size;
    }
}

Parcel::Parcel(dpu::Space space, dpu::Address address, std::span<const std::byte> bytes, PagePool* pool)
    : Parcel(
          dpu::spanOf(space, address, bytes.size()),
          [&](std::span<std::byte> into) {
              std::memcpy(into.data(), bytes.data(), into.size());
              bytes = bytes.subspan(into.size());
          },
          pool) {}

} // namespace dpucheck::simulator
