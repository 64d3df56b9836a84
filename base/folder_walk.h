#pragma once

#include <filesystem>
#include <map>
#include <vector>

namespace dpucheck::base {

struct FolderWalk {
    std::vector<std::filesystem::directory_entry> files; ///< All but folders, sorted.
    std::map<std::filesystem::path, std::error_code> unreadable;
    bool isCut = false; ///< It has only the entries nearest to the root.
};

/// What is in and below a folder, but for `.git` and `node_modules`. Links to folders are followed last, and each
/// folder is listed once.
FolderWalk walkFolder(const std::filesystem::path& root, std::size_t mostEntries = SIZE_MAX);

/// Whether `file` is `folder` or lies below it, going by their names.
bool isInside(const std::filesystem::path& file, const std::filesystem::path& folder);

} // namespace dpucheck::base
