#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace dpucheck::adapters {

/// One library's decoder, which verifies the checksums of its format.
class Decompressor {
public:
    static constexpr std::size_t kMagicBytes = 6;

    /// For a file that starts so: xz, gzip, bzip2 or zstd. Null for any other.
    static std::unique_ptr<Decompressor> of(std::span<const std::byte> start);

    Decompressor() = default;
    Decompressor(const Decompressor&) = delete;
    Decompressor& operator=(const Decompressor&) = delete;
    virtual ~Decompressor() = default;

    /// Shortens both by what it has taken and given. Returns whether a stream has ended there; another may follow.
    /// Throws Error.
    virtual bool run(std::span<std::byte>& input, std::span<std::byte>& output) = 0;
};

} // namespace dpucheck::adapters
