#pragma once

#include <compare>
#include <cstdint>
#include <span>

namespace dpucheck::base {

/// Long enough to stand for the bytes themselves.
struct Digest {
    std::uint64_t low = 0, high = 0;

    auto operator<=>(const Digest&) const = default;
    struct Hash {
        std::size_t operator()(const Digest& digest) const { return digest.low; }
    };
};

/// Both are XXH3, whose values are fixed, so files may hold them.
Digest digestOfBytes(std::span<const std::byte> bytes);
std::uint64_t checksumOf(std::span<const std::byte> bytes);

} // namespace dpucheck::base
