#include "adapters/script/sent_data.h"

#include "adapters/run_files.h"
#include "adapters/script/recurring_parcels.h"

#include <cstring>
#include <fcntl.h>
#include <zstd.h>

namespace dpucheck::adapters {
namespace {

/// So that memory stays flat. They stand for up to 2 GB.
constexpr std::size_t kMostKnownPieces = 1 << 17;
constexpr std::size_t kLargestPiece = 1 << 20;

void append(StoredPieces& list, const StoredPiece& frame) {
    if (list.empty() || list.back().offset + list.back().stored != frame.offset ||
        list.back().size + frame.size > kLargestPiece)
        return list.push_back(frame);
    list.back().stored += frame.stored;
    list.back().size += frame.size;
}

} // namespace

StoredPieces SentDataWriter::store(TraceWriter& file, const simulator::Parcel& parcel,
                                   const std::function<bool()>& hasRoom) {
    if (std::ranges::equal(parcel.pieces, lastDigests_, {}, &simulator::Parcel::Piece::digest))
        return lastList_;
    StoredPieces list;
    std::vector<base::Digest> digests;
    for (const simulator::Parcel::Piece& piece : parcel.pieces) {
        if (!hasRoom())
            return {};
        append(list, frameOf(file, piece));
        digests.push_back(piece.digest);
    }
    lastDigests_ = std::move(digests);
    return lastList_ = std::move(list);
}

StoredPiece SentDataWriter::frameOf(TraceWriter& file, const simulator::Parcel::Piece& piece) {
    if (const auto found = known_.find(piece.digest); found != known_.end())
        return found->second;
    if (known_.size() == kMostKnownPieces)
        known_.clear();
    const std::uint64_t offset = file.storedBytes();
    file.writeFrame(piece.bytes());
    return known_[piece.digest] = {offset, static_cast<std::uint32_t>(file.storedBytes() - offset),
                                   static_cast<std::uint32_t>(piece.size)};
}

void SentDataReader::refuse(std::string_view why) const {
    throw base::Error(base::concat(kRunFilesName, '/', path_.filename().native(),
                                   ", with the data that the host sent, ", why,
                                   "; copy the whole folder of the run, or run the program again"));
}

std::span<const std::byte> SentDataReader::read(const StoredPiece& piece) {
    if (file_.get() < 0) {
        if (std::error_code ignored; !is_regular_file(path_, ignored))
            refuse("is missing");
        file_ = {open(path_.c_str(), O_RDONLY | O_CLOEXEC), path_.filename().native() + " cannot be read"};
        context_ = {ZSTD_createDCtx(), ZSTD_freeDCtx};
    }
    if (!context_)
        throw std::bad_alloc();
    if (piece.size > kLargestPiece || piece.stored > 2 * kLargestPiece)
        refuse("does not fit the script");
    packed_.resize(piece.stored);
    bytes_.resize(piece.size);
    if (pread(file_.get(), packed_.data(), packed_.size(), static_cast<off_t>(piece.offset)) != std::ssize(packed_) ||
        ZSTD_decompressDCtx(context_.get(), bytes_.data(), bytes_.size(), packed_.data(), packed_.size()) != piece.size)
        refuse("is damaged or cut short");
    return bytes_;
}

simulator::Parcel SentDataReader::parcelOf(const dpu::Span& span, const StoredPieces& pieces) {
    thread_local RecurringParcels recurring; // A worker repeats one DPU after another.
    if (span.end - span.begin < std::int64_t{simulator::Mram::kPageBytes})
        return readParcel(span, pieces);
    const std::string name = base::concat(path_.native(), '\0', static_cast<int>(span.space), ' ', span.begin, ' ',
                                          span.end, ' ', base::textOfBytes(std::as_bytes(std::span(pieces))));
    return recurring.get(base::digestOfBytes(std::as_bytes(std::span(name))), [&] { return readParcel(span, pieces); });
}

simulator::Parcel SentDataReader::readParcel(const dpu::Span& span, const StoredPieces& pieces) {
    auto next = pieces.begin();
    std::span<const std::byte> left;
    const auto fill = [&](std::span<std::byte> into) {
        while (!into.empty()) {
            if (left.empty() && next == pieces.end())
                refuse("does not fit the script");
            left = left.empty() ? read(*next++) : left;
            const std::size_t size = std::min(left.size(), into.size());
            std::memcpy(into.data(), left.data(), size);
            left = left.subspan(size);
            into = into.subspan(size);
        }
    };
    static simulator::PagePool pages; // Another worker may hold the same, or a debugger's marks.
    return {span, fill, &pages};
}

} // namespace dpucheck::adapters
