#pragma once

#include "dpu/chip.h"

#include <array>
#include <memory>
#include <span>
#include <vector>

namespace dpucheck::simulator {

/// MRAM's bytes, which are 0 and take no memory until they are written. Callers keep within its size.
class Mram {
public:
    void read(dpu::Address address, std::span<std::byte> into) const;
    void write(dpu::Address address, std::span<const std::byte> bytes);

private:
    static constexpr std::size_t kPageBytes = std::size_t{16} * 1024;
    using Page = std::array<std::byte, kPageBytes>;

    std::vector<std::unique_ptr<Page>> pages_;
};

} // namespace dpucheck::simulator
