#include "base/growing_file.h"

#include <algorithm>
#include <fstream>

namespace dpucheck::base {
namespace {

/// About this many blocks are compared: all of a small file, and an even spread of a large one.
constexpr std::size_t kComparedBlocks = 256;
constexpr std::uint64_t kGlanceBytes = 4096;

/// Up to `size` bytes; they are valid until `buffer` changes.
std::string_view readAt(std::istream& stream, std::uint64_t offset, std::size_t size, std::string& buffer) {
    buffer.resize(size);
    stream.clear();
    stream.seekg(static_cast<std::streamoff>(offset));
    return {buffer.data(), static_cast<std::size_t>(stream.read(buffer.data(), std::ssize(buffer)).gcount())};
}

std::size_t hashOfBlock(std::string_view block) {
    return std::hash<std::string_view>()(block);
}

} // namespace

bool GrowingFile::continues() const {
    std::ifstream stream(path_, std::ios::binary);
    return continues(stream);
}

bool GrowingFile::continues(std::istream& stream) const {
    std::string buffer;
    if (!stream || readAt(stream, offset() - tail_.size(), tail_.size(), buffer) != tail_)
        return false;
    const std::size_t stride = blockHashes_.size() / kComparedBlocks + 1;
    for (std::size_t left = blockHashes_.size(); left > 0; left -= std::min(left, stride))
        if (hashOfBlock(readAt(stream, start_ + (left - 1) * kBlockBytes, kBlockBytes, buffer)) !=
            blockHashes_[left - 1])
            return false;
    return true;
}

bool GrowingFile::readOn(const Sink& sink) {
    std::ifstream stream(path_, std::ios::binary);
    if (!continues(stream))
        return false;
    for (std::string buffer;;) {
        const std::string_view block = readAt(stream, offset(), kBlockBytes, buffer);
        const std::span<const std::byte> bytes = std::as_bytes(std::span(block));
        pass(bytes);
        if (bytes.empty() || !sink(bytes))
            return true;
    }
}

void GrowingFile::pass(std::span<const std::byte> bytes) {
    for (std::string_view rest(reinterpret_cast<const char*>(bytes.data()), bytes.size()); !rest.empty();) {
        const std::string_view part = rest.substr(0, kBlockBytes - tail_.size());
        rest.remove_prefix(part.size());
        tail_ += part;
        if (tail_.size() == kBlockBytes) {
            blockHashes_.push_back(hashOfBlock(tail_));
            tail_.clear();
        }
    }
}

void GrowingFile::moveTo(std::uint64_t offset) {
    start_ = offset - std::min(offset, kGlanceBytes);
    blockHashes_.clear();
    tail_.clear();
    if (offset == 0)
        return;
    std::ifstream stream(path_, std::ios::binary);
    std::string buffer;
    tail_ = readAt(stream, start_, offset - start_, buffer);
}

} // namespace dpucheck::base
