#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>

struct archive;

namespace dpucheck::adapters {

/// Compresses a trace into a zstd file. It holds no file open between writes, so there can be one for each DPU.
/// Every method throws Error.
class TraceWriter {
public:
    /// Errors call the file `name`.
    TraceWriter(std::filesystem::path file, std::string name);
    ~TraceWriter();
    TraceWriter(const TraceWriter&) = delete;
    TraceWriter& operator=(const TraceWriter&) = delete;

    void write(std::span<const std::byte> bytes);
    /// The file is whole only after this.
    void finish();

private:
    bool append(std::span<const char> bytes);
    void require(bool success) const;

    std::filesystem::path file_;
    std::string name_;
    bool created_ = false;
    bool abandoned_ = false;
    int cause_ = 0;
    std::unique_ptr<archive, int (*)(archive*)> archive_;
};

} // namespace dpucheck::adapters
