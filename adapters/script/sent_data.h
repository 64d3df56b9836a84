#pragma once

// The bytes that a host sent to all its DPUs, in one file. Each piece of a Parcel is a zstd frame, and equal pieces are
// one.

#include "adapters/trace/trace_writer.h"
#include "base/descriptor.h"
#include "simulator/host/parcel.h"

struct ZSTD_DCtx_s;

namespace dpucheck::adapters {

/// One frame, or several in a row.
struct StoredPiece {
    std::uint64_t offset = 0;
    std::uint32_t stored = 0, size = 0;
};
using StoredPieces = std::vector<StoredPiece>;

/// Throws Error.
class SentDataWriter {
public:
    /// Nothing once `hasRoom` fails. Every DPU's script has the list, so it names frames in a row once.
    StoredPieces store(TraceWriter& file, const simulator::Parcel& parcel, const std::function<bool()>& hasRoom);

private:
    StoredPiece frameOf(TraceWriter& file, const simulator::Parcel::Piece& piece);

    std::unordered_map<base::Digest, StoredPiece, base::Digest::Hash> known_;
    // Of the last parcel, which a broadcast brings again for each DPU.
    std::vector<base::Digest> lastDigests_;
    StoredPieces lastList_;
};

/// Throws Error. It opens the file only when a piece is wanted.
class SentDataReader {
public:
    explicit SentDataReader(std::filesystem::path file) : path_(std::move(file)) {}

    /// Valid until the next call.
    std::span<const std::byte> read(const StoredPiece& piece);
    simulator::Parcel parcelOf(const dpu::Span& span, const StoredPieces& pieces);

private:
    simulator::Parcel readParcel(const dpu::Span& span, const StoredPieces& pieces);
    [[noreturn]] void refuse(std::string_view why) const;

    std::filesystem::path path_;
    base::OwnedDescriptor file_;
    std::shared_ptr<ZSTD_DCtx_s> context_;
    std::vector<std::byte> packed_, bytes_;
};

} // namespace dpucheck::adapters
