#pragma once

#include <atomic>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace dpucheck::adapters {

struct Packing {
    static constexpr int kQuick = -5, kThorough = 1; ///< Levels of zstd.

    std::size_t frameBytes = std::size_t{128} * 1024; ///< Before compression. No reader takes more.
    int level = kThorough;
    std::size_t appendBytes = frameBytes;        ///< Frames go to the file once they have so many.
    std::atomic<std::uint64_t>* total = nullptr; ///< If it is given, what is stored is added to it.
};

/// Compresses bytes into a file of zstd frames, each with a checksum. It holds neither a file nor a compressor between
/// writes, so there can be one for each DPU. Every method throws Error.
class TraceWriter {
public:
    /// The file must be new. Errors call it `name`.
    TraceWriter(std::filesystem::path file, std::string name, const Packing& packing = {})
        : file_(std::move(file)), name_(std::move(name)), packing_(packing) {}

    void write(std::span<const std::byte> bytes);
    /// Gives the bytes a frame of their own, which starts at `storedBytes`. It is not for use beside `write`.
    void writeFrame(std::span<const std::byte> bytes);
    /// For the frames to come.
    void setLevel(int level) { packing_.level = level; }
    /// Afterwards the file holds all that was written.
    void flush();
    std::uint64_t storedBytes() const { return stored_; }

private:
    void appendFrames();
    [[noreturn]] void fail(std::string_view cause) const;

    std::filesystem::path file_;
    std::string name_;
    Packing packing_;
    std::vector<std::byte> pending_;
    std::string frames_; ///< Not in the file yet.
    std::uint64_t stored_ = 0;
    bool exists_ = false;
};

} // namespace dpucheck::adapters
