#include "adapters/trace/decompressor.h"

#include "base/error.h"

#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <string_view>

namespace dpucheck::adapters {

namespace {

using ByteSpan = std::span<std::byte>;

/// The streams of zlib, liblzma and libbz2 have the same members.
template <typename Stream, typename Code>
int runStream(Stream& stream, ByteSpan& input, ByteSpan& output, Code code) {
    stream.next_in = reinterpret_cast<decltype(stream.next_in)>(input.data());
    stream.next_out = reinterpret_cast<decltype(stream.next_out)>(output.data());
    stream.avail_in = input.size();
    stream.avail_out = output.size();
    const int status = code(&stream);
    input = input.last(stream.avail_in);
    output = output.last(stream.avail_out);
    return status;
}

void requireSound(bool isSound, bool lacksMemory, const char* cause) {
    if (lacksMemory)
        throw std::bad_alloc();
    if (!isSound)
        throw base::Error(cause);
}

class Gzip final : public Decompressor {
public:
    Gzip() { requireSound(true, inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK, ""); }
    ~Gzip() override { inflateEnd(&stream_); }

    bool run(ByteSpan& input, ByteSpan& output) override {
        const int status = runStream(stream_, input, output, [](z_stream* of) { return inflate(of, Z_NO_FLUSH); });
        requireSound(status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR, status == Z_MEM_ERROR,
                     stream_.msg ? stream_.msg : "gzip refuses it");
        return status == Z_STREAM_END && inflateReset(&stream_) == Z_OK;
    }

private:
    z_stream stream_{};
};

class Xz final : public Decompressor {
public:
    Xz() { begin(); }
    ~Xz() override { lzma_end(&stream_); }

    bool run(ByteSpan& input, ByteSpan& output) override {
        const int status = runStream(stream_, input, output, [](lzma_stream* of) { return lzma_code(of, LZMA_RUN); });
        requireSound(status == LZMA_OK || status == LZMA_STREAM_END || status == LZMA_BUF_ERROR,
                     status == LZMA_MEM_ERROR, "xz refuses it");
        if (status == LZMA_STREAM_END)
            begin();
        return status == LZMA_STREAM_END;
    }

private:
    void begin() { requireSound(true, lzma_stream_decoder(&stream_, UINT64_MAX, 0) != LZMA_OK, ""); }

    lzma_stream stream_{};
};

class Bzip2 final : public Decompressor {
public:
    Bzip2() { begin(); }
    ~Bzip2() override { BZ2_bzDecompressEnd(&stream_); }

    bool run(ByteSpan& input, ByteSpan& output) override {
        const int status = runStream(stream_, input, output, BZ2_bzDecompress);
        requireSound(status == BZ_OK || status == BZ_STREAM_END, status == BZ_MEM_ERROR, "bzip2 refuses it");
        if (status == BZ_STREAM_END) {
            BZ2_bzDecompressEnd(&stream_);
            begin();
        }
        return status == BZ_STREAM_END;
    }

private:
    void begin() { requireSound(true, BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK, ""); }

    bz_stream stream_{};
};

class Zstd final : public Decompressor {
public:
    Zstd() {
        requireSound(true, !stream_, "");
        ZSTD_DCtx_setParameter(stream_, ZSTD_d_windowLogMax, ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    }
    ~Zstd() override { ZSTD_freeDStream(stream_); }

    bool run(ByteSpan& input, ByteSpan& output) override {
        ZSTD_inBuffer from{input.data(), input.size(), 0};
        ZSTD_outBuffer to{output.data(), output.size(), 0};
        const std::size_t status = ZSTD_decompressStream(stream_, &to, &from);
        requireSound(ZSTD_isError(status) == 0, ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation,
                     ZSTD_getErrorName(status));
        input = input.subspan(from.pos);
        output = output.subspan(to.pos);
        return status == 0;
    }

private:
    ZSTD_DStream* stream_ = ZSTD_createDStream();
};

} // namespace

std::unique_ptr<Decompressor> Decompressor::of(std::span<const std::byte> start) {
    const std::string_view magic(reinterpret_cast<const char*>(start.data()), start.size());
    if (magic.starts_with("\x1f\x8b"))
        return std::make_unique<Gzip>();
    if (magic.starts_with("\3757zXZ"))
        return std::make_unique<Xz>();
    if (magic.starts_with("BZh"))
        return std::make_unique<Bzip2>();
    // pzstd starts with a frame that is to be skipped.
    if (magic.starts_with("\x28\xb5\x2f\xfd") || magic.starts_with("P*M\x18"))
        return std::make_unique<Zstd>();
    return nullptr;
}

} // namespace dpucheck::adapters
