#pragma once

#include "base/digest.h"
#include "simulator/dpu/mram.h"

#include <functional>
#include <mutex>
#include <unordered_map>

namespace dpucheck::simulator {

/// Gives pages with the same bytes one place in memory, for as long as any DPU has them. Thread-safe.
class PagePool {
public:
    std::shared_ptr<const Mram::Page> share(std::shared_ptr<const Mram::Page> page, const base::Digest& digest);

private:
    std::mutex mutex_;
    std::unordered_map<base::Digest, std::weak_ptr<const Mram::Page>, base::Digest::Hash> pages_;
    std::size_t nextSweep_ = 0;
};

/// Bytes that a host sends, cut where MRAM's pages are, so that any number of DPUs can take them without a copy.
struct Parcel {
    struct Piece {
        std::shared_ptr<const Mram::Page> page;
        std::size_t size = 0;
        base::Digest digest;

        std::span<const std::byte> bytes() const { return {page->data(), size}; }
    };

    /// `fill` is asked for the bytes in their order. `pool` may be null.
    Parcel(const dpu::Span& target, const std::function<void(std::span<std::byte>)>& fill, PagePool* pool);
    Parcel(dpu::Space space, dpu::Address address, std::span<const std::byte> bytes, PagePool* pool = nullptr);

    dpu::Span span;
    std::vector<Piece> pieces;
};

} // namespace dpucheck::simulator
