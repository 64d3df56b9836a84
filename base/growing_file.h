#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <span>
#include <string>
#include <vector>

namespace dpucheck::base {

/// A place in a file that another program appends to. It remembers enough of the bytes before that place to tell when
/// the file was instead truncated, replaced or rewritten. It keeps no file open.
class GrowingFile {
public:
    /// Takes the next block, and returns whether to go on.
    using Sink = std::function<bool(std::span<const std::byte> bytes)>;

    explicit GrowingFile(std::filesystem::path path) : path_(std::move(path)) {}

    const std::filesystem::path& path() const { return path_; }
    std::uint64_t offset() const { return start_ + blockHashes_.size() * kBlockBytes + tail_.size(); }

    /// Whether the file can be read, and still begins with the bytes that were passed.
    bool continues() const;
    /// Gives `sink` what is new. Returns false, having given it nothing, unless the file continues.
    bool readOn(const Sink& sink);
    /// Passes bytes that the caller has read by itself.
    void pass(std::span<const std::byte> bytes);
    /// Moves to `offset`, and remembers only the last few bytes before it.
    void moveTo(std::uint64_t offset);

private:
    static constexpr std::size_t kBlockBytes = std::size_t{64} << 10;

    bool continues(std::istream& stream) const;

    std::filesystem::path path_;
    std::uint64_t start_ = 0;              ///< Of what is remembered.
    std::vector<std::size_t> blockHashes_; ///< Of the whole blocks from there.
    std::string tail_;                     ///< The bytes after those.
};

} // namespace dpucheck::base
