#include "adapters/trace/trace_writer.h"

#include "base/error.h"
#include "base/text.h"

#include <cstdio>
#include <memory>
#include <utility>
#include <zstd.h>

namespace dpucheck::adapters {

void TraceWriter::write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const std::span part = bytes.first(std::min(bytes.size(), packing_.frameBytes - pending_.size()));
        if (pending_.size() + part.size() > packing_.frameBytes / 2)
            pending_.reserve(packing_.frameBytes);
        pending_.insert(pending_.end(), part.begin(), part.end());
        bytes = bytes.subspan(part.size());
        if (pending_.size() == packing_.frameBytes)
            flush();
    }
}

void TraceWriter::writeFrame(std::span<const std::byte> bytes) {
    thread_local const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(),
                                                                                       ZSTD_freeCCtx);
    thread_local std::vector<char> frame;
    if (!context)
        throw std::bad_alloc();
    frame.resize(std::max(frame.size(), ZSTD_compressBound(bytes.size())));
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, packing_.level);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    const std::size_t size = ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size))
        fail(ZSTD_getErrorName(size));
    frames_.append(frame.data(), size);
    stored_ += size;
    if (packing_.total != nullptr)
        *packing_.total += size;
    if (frames_.size() >= packing_.appendBytes)
        appendFrames();
}

void TraceWriter::flush() {
    if (!pending_.empty() || stored_ == 0)
        writeFrame(pending_);
    pending_.clear();
    appendFrames();
    frames_.shrink_to_fit();
}

void TraceWriter::appendFrames() {
    if (frames_.empty())
        return;
    std::FILE* stream = std::fopen(file_.c_str(), std::exchange(exists_, true) ? "abe" : "wbxe");
    int cause = !stream || std::fwrite(frames_.data(), 1, frames_.size(), stream) != frames_.size() ? errno : 0;
    if (stream && std::fclose(stream) != 0)
        cause = errno;
    frames_.clear();
    if (cause != 0)
        fail(std::generic_category().message(cause));
}

void TraceWriter::fail(std::string_view cause) const {
    throw base::Error(base::concat(name_, ": cannot be written: ", cause, "; make room, or keep the traces elsewhere"));
}

} // namespace dpucheck::adapters
