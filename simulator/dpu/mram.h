#pragma once

#include "engine/basics.h"

#include <array>
#include <memory>
#include <span>
#include <vector>

namespace dpucheck::simulator {

/// MRAM's bytes, which are 0 and take no memory until they are written. Callers keep within its size.
class Mram {
public:
    void read(engine::Address address, std::span<std::byte> into) const;
    void write(engine::Address address, std::span<const std::byte> bytes);

private:
    static constexpr std::size_t kPageBytes = std::size_t{16} * 1024;
    using Page = std::array<std::byte, kPageBytes>;

    std::vector<std::unique_ptr<Page>> pages_;
};

} // namespace dpucheck::simulator
