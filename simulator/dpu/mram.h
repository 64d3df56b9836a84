#pragma once

#include "dpu/chip.h"

#include <array>
#include <memory>
#include <span>
#include <vector>

namespace dpucheck::simulator {

/// MRAM's bytes, which are 0 and take no memory until they are written. Callers keep within its size. A copy shares
/// the pages until one of the two writes, and belongs to the same thread.
class Mram {
public:
    static constexpr std::size_t kPageBytes = std::size_t{16} * 1024;
    using Page = std::array<std::byte, kPageBytes>;

    /// With any bytes. Its memory is given back with its last owner, whatever weak pointers there are.
    static std::shared_ptr<Page> newPage();

    /// The first of so many bytes: those on one page.
    std::span<const std::byte> view(dpu::Address address, std::size_t size) const;
    void read(dpu::Address address, std::span<std::byte> into) const;
    void write(dpu::Address address, std::span<const std::byte> bytes);
    /// For bytes that will probably be read soon, at any address. GCC drops a call of it that is not inlined.
    [[gnu::always_inline]] void prefetch(dpu::Address address, std::size_t size) const {
        constexpr std::size_t kLineBytes = 64;
        const std::span<const std::byte> bytes = view(address, size);
        for (std::size_t at = 0; at < bytes.size(); at += kLineBytes)
            __builtin_prefetch(&bytes[at], 0, 2);
        __builtin_prefetch(&bytes.back(), 0, 2);
    }
    /// Takes a whole page that other DPUs may have too.
    void share(dpu::Address address, std::shared_ptr<const Page> page);
    /// Up to the last page that was written.
    std::size_t extent() const { return slots_.size() * kPageBytes; }
    /// How many more bytes it takes to keep `earlier`, which it once was, too. That may be null.
    std::size_t footprintBeside(const Mram* earlier) const;

private:
    struct Slot {
        std::shared_ptr<const Page> page;
        Page* own = nullptr; ///< The same, unless it is shared with other DPUs.
    };

    Slot& slotAt(dpu::Address address);

    std::vector<Slot> slots_;
};

} // namespace dpucheck::simulator
