#include "adapters/trace/trace_writer.h"

#include "base/error.h"
#include "base/text.h"

#include <cstdio>
#include <memory>
#include <utility>
#include <zstd.h>

namespace dpucheck::adapters {
namespace {

constexpr std::size_t kFrameBytes = std::size_t{128} * 1024;

} // namespace

void TraceWriter::write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const std::span part = bytes.first(std::min(bytes.size(), kFrameBytes - pending_.size()));
        if (pending_.size() + part.size() > kFrameBytes / 2)
            pending_.reserve(kFrameBytes);
        pending_.insert(pending_.end(), part.begin(), part.end());
        bytes = bytes.subspan(part.size());
        if (pending_.size() == kFrameBytes)
            flush();
    }
}

void TraceWriter::flush() {
    if (pending_.empty() && stored_ != 0)
        return;
    thread_local const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(),
                                                                                       ZSTD_freeCCtx);
    thread_local std::vector<char> frame(ZSTD_compressBound(kFrameBytes));
    if (!context)
        throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    const std::size_t size =
        ZSTD_compress2(context.get(), frame.data(), frame.size(), pending_.data(), pending_.size());
    if (ZSTD_isError(size))
        fail(ZSTD_getErrorName(size));
    pending_.clear();
    std::FILE* stream = std::fopen(file_.c_str(), std::exchange(stored_, stored_ + size) != 0 ? "abe" : "wbxe");
    int cause = !stream || std::fwrite(frame.data(), 1, size, stream) != size ? errno : 0;
    if (stream && std::fclose(stream) != 0)
        cause = errno;
    if (cause != 0)
        fail(std::generic_category().message(cause));
}

void TraceWriter::fail(std::string_view cause) const {
    throw base::Error(base::concat(name_, ": cannot be written: ", cause, "; make room, or keep the traces elsewhere"));
}

} // namespace dpucheck::adapters
