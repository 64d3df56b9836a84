#pragma once

#include "adapters/trace/trace_stream.h"
#include "base/read_ahead.h"

#include <optional>

struct ZSTD_DCtx_s;

namespace dpucheck::adapters {

/// The uncompressed bytes of a file, from any offset. A plain file is read in place, and so is one of small zstd
/// frames, as kept runs are. Any other is unpacked into a nameless temporary file as far as it is read. Throws Error.
class SeekableTrace {
public:
    explicit SeekableTrace(const std::filesystem::path& file, bool readsAhead = true);

    /// Some of the bytes from there on, valid until the next call. Empty at the end.
    std::span<const std::byte> at(std::uint64_t offset);
    /// About how much of the file has been read. Not for one that reads ahead.
    std::uint64_t stored() const { return frames_.empty() ? stream_.stored() : frames_.back().stored; }

private:
    struct Frame {
        std::uint64_t stored = 0; ///< Where it begins in the file,
        std::uint64_t begin = 0;  ///< and in the trace.
    };

    struct Block {
        std::uint64_t begin = 0;
        std::vector<std::byte> bytes;

        std::uint64_t end() const { return begin + bytes.size(); }
        bool has(std::uint64_t offset) const { return offset - begin < bytes.size(); }
    };

    /// The frame with that offset and up to `count` in all. Nothing if the first is too large, or damaged.
    std::optional<Block> readFrames(std::uint64_t offset, std::size_t count);
    Block readPlain(std::uint64_t offset);
    void unpackPast(std::uint64_t offset);

    bool readsAhead_;
    TraceStream stream_;
    base::OwnedDescriptor file_, unpacked_;
    std::uint64_t unpackedBytes_ = 0;
    std::vector<Frame> frames_; ///< Those seen so far, and the next. Empty unless it is read by frames.
    std::shared_ptr<ZSTD_DCtx_s> context_;
    Block block_;
    /// While it reads, the frames and the context are its own. Last, so that it ends first.
    std::optional<base::ReadAhead<std::optional<Block>>> ahead_;
};

} // namespace dpucheck::adapters
