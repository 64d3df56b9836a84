#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <utility>

namespace dpucheck::base {

/// Changes when a file is written or replaced.
struct FileStamp {
    std::pair<std::uint64_t, std::uint64_t> identity;
    std::pair<std::int64_t, std::int64_t> modified;
    std::int64_t size = 0;
    bool isRegular = false;

    bool operator==(const FileStamp&) const = default;
};

std::optional<FileStamp> stampOf(const std::filesystem::path& file);

/// False only if the kernel says that no process has it open for writing.
bool mayBeOpenForWriting(const std::filesystem::path& file);

/// Nothing unless it is a readable regular file of at most so many bytes.
std::optional<std::string> readFile(const std::filesystem::path& file, std::uintmax_t mostBytes);

} // namespace dpucheck::base
