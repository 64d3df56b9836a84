#include "adapters/script/sent_data.h"

#include "adapters/run_files.h"

#include <fcntl.h>
#include <zstd.h>

namespace dpucheck::adapters {
namespace {

/// So that memory stays flat. They stand for up to 2 GB.
constexpr std::size_t kMostKnownPieces = 1 << 17;
constexpr std::size_t kLargestPiece = 1 << 20;

} // namespace

void SentDataWriter::store(TraceWriter& file, const simulator::Parcel::Piece& piece, StoredPieces& list) {
    const StoredPiece frame = frameOf(file, piece);
    if (list.empty() || list.back().offset + list.back().stored != frame.offset ||
        list.back().size + frame.size > kLargestPiece)
        return list.push_back(frame);
    list.back().stored += frame.stored;
    list.back().size += frame.size;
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
    auto next = pieces.begin();
    std::span<const std::byte> left;
    const auto fill = [&](std::span<std::byte> into) {
        while (!into.empty()) {
            if (left.empty() && next == pieces.end())
                refuse("does not fit the script");
            left = left.empty() ? read(*next++) : left;
            const std::size_t size = std::min(left.size(), into.size());
            std::ranges::copy(left.first(size), into.begin());
            left = left.subspan(size);
            into = into.subspan(size);
        }
    };
    return {span, fill, nullptr};
}

} // namespace dpucheck::adapters
