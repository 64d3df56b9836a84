#include "adapters/script/checksum.h"

#include "base/digest.h"

#include <array>
#include <cstring>

namespace dpucheck::adapters {
namespace {

constexpr std::size_t kBlockBytes = 64;

using NarrowLanes = std::uint64_t __attribute__((vector_size(16)));

/// Fletcher's two sums, for each 8 bytes of a block. The width of the vectors makes no difference to them.
template <typename Lanes>
[[gnu::always_inline]] inline std::uint64_t checksumOfBlocks(std::span<const std::byte> blocks) {
    constexpr std::size_t kVectors = kBlockBytes / sizeof(Lanes);
    std::array<Lanes, kVectors> sums{}, ofSums{};
#pragma GCC unroll 2
    for (const std::byte *block = blocks.data(), *end = block + blocks.size(); block != end; block += kBlockBytes) {
#pragma GCC unroll 4
        for (std::size_t index = 0; index < kVectors; ++index) {
            Lanes lanes;
            std::memcpy(&lanes, block + index * sizeof lanes, sizeof lanes);
            ofSums[index] += sums[index] += lanes;
        }
    }
    const std::array both{sums, ofSums};
    return base::checksumOf(std::as_bytes(std::span(both)));
}

#if defined(__x86_64__)
using WideLanes = std::uint64_t __attribute__((vector_size(32)));

[[gnu::target("avx2")]] std::uint64_t checksumWithAvx2(std::span<const std::byte> blocks) {
    return checksumOfBlocks<WideLanes>(blocks);
}
#endif

} // namespace

std::uint64_t checksumOfRecords(std::span<const std::byte> records) {
    const std::span rest = records.last(records.size() % kBlockBytes),
                    blocks = records.first(records.size() - rest.size());
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2"))
        return checksumWithAvx2(blocks) + base::checksumOf(rest);
#endif
    return checksumOfBlocks<NarrowLanes>(blocks) + base::checksumOf(rest);
}

} // namespace dpucheck::adapters
