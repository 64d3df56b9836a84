#include "adapters/trace/seekable_trace.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <fcntl.h>
#include <zstd.h>

namespace dpucheck::adapters {
namespace {

constexpr std::size_t kSeekBlockBytes = std::size_t{128} * 1024;

void readAt(int file, std::uint64_t offset, std::size_t most, std::vector<std::byte>& into) {
    into.resize(most);
    const ssize_t size = TEMP_FAILURE_RETRY(pread(file, into.data(), most, static_cast<off_t>(offset)));
    into.resize(std::max<ssize_t>(size, 0));
    if (size < 0)
        base::throwSystemError("cannot read the trace");
}

/// /tmp is often kept in memory.
std::string roomyFolder() {
    const char* chosen = std::getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/var/tmp";
}

} // namespace

SeekableTrace::SeekableTrace(const std::filesystem::path& file)
    : stream_(file), file_(open(file.c_str(), O_RDONLY | O_CLOEXEC), "cannot open the trace"),
      frames_(stream_.isCompressed() ? 1 : 0) {}

std::span<const std::byte> SeekableTrace::at(std::uint64_t offset) {
    if (offset - blockBegin_ >= block_.size() && (frames_.empty() || !readFrame(offset))) {
        frames_.clear();
        readPlain(offset);
    }
    return std::span(block_).subspan(std::min<std::uint64_t>(offset - blockBegin_, block_.size()));
}

bool SeekableTrace::readFrame(std::uint64_t offset) {
    thread_local const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(),
                                                                                       ZSTD_freeDCtx);
    std::size_t index = std::ranges::upper_bound(frames_, offset, {}, &Frame::begin) - frames_.begin() - 1;
    for (; context; ++index) {
        // Most frames are much like the one before.
        const std::size_t likely = index + 1 < frames_.size() ? frames_[index + 1].stored - frames_[index].stored
                                   : index > 0                ? 2 * (frames_[index].stored - frames_[index - 1].stored)
                                                              : 1;
        readAt(file_.get(), frames_[index].stored, likely, packed_);
        if (ZSTD_isError(ZSTD_findFrameCompressedSize(packed_.data(), packed_.size())))
            readAt(file_.get(), frames_[index].stored, ZSTD_compressBound(kSeekBlockBytes), packed_);
        const std::size_t stored = ZSTD_findFrameCompressedSize(packed_.data(), packed_.size());
        const std::uint64_t size = packed_.empty() ? 0 : ZSTD_getFrameContentSize(packed_.data(), packed_.size());
        blockBegin_ = frames_[index].begin;
        block_.resize(size <= kSeekBlockBytes ? size : 0);
        if (packed_.empty())
            return true;
        if (ZSTD_isError(stored) ||
            ZSTD_decompressDCtx(context.get(), block_.data(), block_.size(), packed_.data(), stored) != size)
            return false;
        if (index + 1 == frames_.size())
            frames_.push_back({frames_[index].stored + stored, blockBegin_ + size});
        if (offset - blockBegin_ < size)
            return true;
    }
    return false;
}

void SeekableTrace::readPlain(std::uint64_t offset) {
    block_.clear();
    if (stream_.isCompressed())
        unpackPast(offset);
    blockBegin_ = offset;
    readAt(stream_.isCompressed() ? unpacked_.get() : file_.get(), offset, kSeekBlockBytes, block_);
}

void SeekableTrace::unpackPast(std::uint64_t offset) {
    const auto failure = [] {
        return base::concat("cannot unpack the trace in ", roomyFolder(), " (TMPDIR names another folder)");
    };
    if (unpacked_.get() < 0) {
        std::string name = roomyFolder() + "/dpucheck-XXXXXX";
        unpacked_ = {mkostemp(name.data(), O_CLOEXEC), failure()};
        unlink(name.c_str());
    }
    while (unpackedBytes_ <= offset) {
        std::span<const std::byte> bytes = stream_.next();
        if (bytes.empty())
            return;
        for (ssize_t written = 0; !bytes.empty(); bytes = bytes.subspan(written), unpackedBytes_ += written)
            if (written = TEMP_FAILURE_RETRY(write(unpacked_.get(), bytes.data(), bytes.size())); written < 0)
                base::throwSystemError(failure());
    }
}

} // namespace dpucheck::adapters
