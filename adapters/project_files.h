#pragma once

#include "base/folder_walk.h"

#include <filesystem>
#include <mutex>
#include <string>
#include <vector>

namespace dpucheck::adapters {

/// How many components two paths end with alike.
std::size_t sharedSuffix(const std::filesystem::path& first, const std::filesystem::path& second);

/// The files under a project, listed once, when first asked for. Thread-safe.
class ProjectFiles {
public:
    /// Both are absolute. Executables and sources are also looked for in `workingFolder`. Nothing is read yet.
    explicit ProjectFiles(const std::filesystem::path& root, std::filesystem::path workingFolder = {});

    const std::filesystem::path& root() const { return root_; }
    /// Of the root alone.
    const base::FolderWalk& walk() const;
    /// The regular files, absolute; those of the root first, and sorted.
    const std::vector<std::filesystem::path>& all() const;
    /// Those whose last component is `name`.
    std::vector<std::filesystem::path> named(const std::filesystem::path& name) const;
    /// How reports name an absolute path: relative to the project if inside it.
    std::string display(const std::filesystem::path& file) const;

private:
    std::filesystem::path root_, workingFolder_;
    mutable std::once_flag walked_, listed_;
    mutable base::FolderWalk walk_;
    mutable std::vector<std::filesystem::path> files_;
};

} // namespace dpucheck::adapters
