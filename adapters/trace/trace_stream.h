#pragma once

#include "adapters/trace/decompressor.h"
#include "base/descriptor.h"

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>

namespace dpucheck::adapters {

/// The uncompressed bytes of a file, or with "-" of standard input. Throws Error.
class TraceStream {
public:
    explicit TraceStream(const std::filesystem::path& file);

    bool isCompressed() const { return decompressor_ != nullptr; }
    /// How much of the file has been read.
    std::uint64_t stored() const { return stored_; }
    /// Empty at the end. The bytes are valid until the next call.
    std::span<const std::byte> next();
    /// What `next` will give.
    std::span<const std::byte> peek();

private:
    using Block = std::array<std::byte, std::size_t{128} * 1024>;

    /// Appends to `pending_`, and returns whether there was more.
    bool readMore();

    base::OwnedDescriptor owned_;
    std::unique_ptr<Block> input_ = std::make_unique_for_overwrite<Block>(), output_; ///< A small file touches little.
    std::span<std::byte> pending_;
    std::span<const std::byte> peeked_;
    std::unique_ptr<Decompressor> decompressor_;
    std::uint64_t stored_ = 0;
    bool isBetweenStreams_ = false;
};

} // namespace dpucheck::adapters
