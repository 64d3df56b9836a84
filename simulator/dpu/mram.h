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
    /// Takes a whole page that other DPUs may have too.
    void share(dpu::Address address, std::shared_ptr<const Page> page);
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
