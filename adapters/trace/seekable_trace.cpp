#include "adapters/trace/seekable_trace.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <fcntl.h>
#include <zstd.h>

namespace dpucheck::adapters {
namespace {

constexpr std::size_t kSeekBlockBytes = std::size_t{128} * 1024, kFramesAhead = 8;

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

SeekableTrace::SeekableTrace(const std::filesystem::path& file, bool readsAhead)
    : readsAhead_(readsAhead), stream_(file), file_(open(file.c_str(), O_RDONLY | O_CLOEXEC), "cannot open the trace"),
      frames_(stream_.isCompressed() ? 1 : 0), context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {}

std::span<const std::byte> SeekableTrace::at(std::uint64_t offset) {
    if (!block_.has(offset)) {
        const bool goesOn = readsAhead_ && offset == block_.end();
        std::optional<Block> next = ahead_ && ahead_->pending() != 0 ? ahead_->take() : std::nullopt;
        if (!frames_.empty() && !(next && next->has(offset)))
            next = readFrames(offset, 1);
        if (!next)
            frames_.clear();
        block_ = next ? std::move(*next) : readPlain(offset);
        if (goesOn && !frames_.empty() && block_.has(offset))
            (ahead_ ? *ahead_ : ahead_.emplace()).request([this, end = block_.end()] {
                return readFrames(end, kFramesAhead);
            });
    }
    return std::span(block_.bytes).subspan(std::min<std::uint64_t>(offset - block_.begin, block_.bytes.size()));
}

std::optional<SeekableTrace::Block> SeekableTrace::readFrames(std::uint64_t offset, std::size_t count) {
    Block block{offset};
    block.bytes.reserve(count * kSeekBlockBytes);
    std::vector<std::byte> packed;
    std::size_t index = std::ranges::upper_bound(frames_, offset, {}, &Frame::begin) - frames_.begin() - 1;
    for (; count != 0; ++index) {
        // Most frames are much like the one before.
        const std::size_t likely = index + 1 < frames_.size() ? frames_[index + 1].stored - frames_[index].stored
                                   : index > 0                ? 2 * (frames_[index].stored - frames_[index - 1].stored)
                                                              : 1;
        readAt(file_.get(), frames_[index].stored, likely, packed);
        if (ZSTD_isError(ZSTD_findFrameCompressedSize(packed.data(), packed.size())))
            readAt(file_.get(), frames_[index].stored, ZSTD_compressBound(kSeekBlockBytes), packed);
        if (packed.empty())
            break;
        const std::size_t stored = ZSTD_findFrameCompressedSize(packed.data(), packed.size());
        const std::uint64_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
        if (!block.has(offset))
            block.bytes.clear();
        const std::size_t before = block.bytes.size();
        block.begin = frames_[index].begin - before;
        block.bytes.resize(before + (size <= kSeekBlockBytes ? size : 0));
        if (!context_ || ZSTD_isError(stored) ||
            ZSTD_decompressDCtx(context_.get(), block.bytes.data() + before, block.bytes.size() - before, packed.data(),
                                stored) != size) {
            block.bytes.resize(before);
            return before != 0 ? std::optional(std::move(block)) : std::nullopt;
        }
        if (index + 1 == frames_.size())
            frames_.push_back({frames_[index].stored + stored, block.end()});
        count -= block.has(offset) ? 1 : 0;
    }
    return block;
}

SeekableTrace::Block SeekableTrace::readPlain(std::uint64_t offset) {
    if (stream_.isCompressed())
        unpackPast(offset);
    Block block{offset};
    readAt(stream_.isCompressed() ? unpacked_.get() : file_.get(), offset, kSeekBlockBytes, block.bytes);
    return block;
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
