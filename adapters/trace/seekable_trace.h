#pragma once

#include "adapters/trace/trace_stream.h"

#include <optional>

namespace dpucheck::adapters {

/// The uncompressed bytes of a file, from any offset. A plain file is read in place, and so is one of small zstd
/// frames, as kept runs are. Any other is unpacked into a nameless temporary file as far as it is read. Throws Error.
class SeekableTrace {
public:
    explicit SeekableTrace(const std::filesystem::path& file);

    /// Some of the bytes from there on, valid until the next call. Empty at the end.
    std::span<const std::byte> at(std::uint64_t offset);

private:
    struct Frame {
        std::uint64_t stored = 0; ///< Where it begins in the file,
        std::uint64_t begin = 0;  ///< and in the trace.
    };

    /// Each fills `block_`. The first is false if the file has a frame that is too large.
    bool readFrame(std::uint64_t offset);
    void readPlain(std::uint64_t offset);
    void unpackPast(std::uint64_t offset);

    TraceStream stream_;
    base::OwnedDescriptor file_, unpacked_;
    std::uint64_t unpackedBytes_ = 0;
    std::vector<Frame> frames_; ///< Those seen so far, and the next. Empty unless it is read by frames.
    std::vector<std::byte> packed_, block_;
    std::uint64_t blockBegin_ = 0;
};

} // namespace dpucheck::adapters
