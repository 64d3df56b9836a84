#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace dpucheck::adapters {

/// Compresses bytes into a file of zstd frames, each with a checksum. It holds neither a file nor a compressor between
/// writes, so there can be one for each DPU. Every method throws Error.
class TraceWriter {
public:
    /// The file must be new. Errors call it `name`.
    TraceWriter(std::filesystem::path file, std::string name) : file_(std::move(file)), name_(std::move(name)) {}

    void write(std::span<const std::byte> bytes);
    /// Afterwards the file holds all that was written.
    void flush();
    std::uint64_t storedBytes() const { return stored_; }

private:
    [[noreturn]] void fail(std::string_view cause) const;

    std::filesystem::path file_;
    std::string name_;
    std::vector<std::byte> pending_;
    std::uint64_t stored_ = 0;
};

} // namespace dpucheck::adapters
