#include "adapters/trace/trace_stream.h"

#include <fcntl.h>

#include <algorithm>

namespace dpucheck::adapters {

TraceStream::TraceStream(const std::filesystem::path& file) {
    if (file != "-")
        owned_ = {open(file.c_str(), O_RDONLY | O_CLOEXEC), "cannot open the trace"};
    while (pending_.size() < Decompressor::kMagicBytes && readMore()) {
    }
    decompressor_ = Decompressor::of(pending_);
    if (decompressor_)
        output_ = std::make_unique_for_overwrite<Block>();
}

bool TraceStream::readMore() {
    const std::size_t kept = pending_.size();
    const ssize_t size = TEMP_FAILURE_RETRY(
        read(owned_.get() < 0 ? STDIN_FILENO : owned_.get(), input_->data() + kept, input_->size() - kept));
    if (size < 0)
        base::throwSystemError("cannot read the trace");
    stored_ += size;
    pending_ = std::span(*input_).first(kept + size);
    return size != 0;
}

std::span<const std::byte> TraceStream::peek() {
    return peeked_ = next();
}

std::span<const std::byte> TraceStream::next() {
    if (!peeked_.empty())
        return std::exchange(peeked_, {});
    while (true) {
        const bool isAtEnd = pending_.empty() && !readMore();
        if (!decompressor_ || (isAtEnd && isBetweenStreams_))
            return std::exchange(pending_, {});
        if (isBetweenStreams_) // Zeros pad a stream.
            pending_ = {std::ranges::find_if(pending_, [](std::byte one) { return one != std::byte{}; }),
                        pending_.end()};
        if (isBetweenStreams_ && pending_.empty())
            continue;
        std::span<std::byte> room = *output_;
        try {
            isBetweenStreams_ = decompressor_->run(pending_, room);
            if (isAtEnd && !isBetweenStreams_ && room.size() == output_->size())
                throw base::Error("it is truncated");
        } catch (const base::Error& error) {
            throw base::Error(
                base::concat("the file is damaged or cut short (", error.what(), "); copy or record the trace again"));
        }
        if (room.size() != output_->size())
            return std::span(*output_).first(output_->size() - room.size());
    }
}

} // namespace dpucheck::adapters
