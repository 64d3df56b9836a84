#pragma once

#include <filesystem>
#include <mutex>
#include <vector>

namespace dpucheck::adapters {

/// How many components two paths end with alike.
std::size_t sharedSuffix(const std::filesystem::path& first, const std::filesystem::path& second);

/// The regular files under a project, listed once, when first asked for. Thread-safe.
class ProjectFiles {
public:
    /// `root` is absolute. Nothing is read yet.
    explicit ProjectFiles(const std::filesystem::path& root);

    const std::filesystem::path& root() const { return root_; }
    /// Absolute and sorted. Leaves out `.git`, `node_modules`, unreadable folders and links to folders. Of a huge
    /// tree it holds the files nearest to the root.
    const std::vector<std::filesystem::path>& all() const;
    /// Those whose last component is `name`.
    std::vector<std::filesystem::path> named(const std::filesystem::path& name) const;
    /// How reports name an absolute path: relative to the project if inside it.
    std::string display(const std::filesystem::path& file) const;

private:
    std::filesystem::path root_;
    mutable std::once_flag listed_;
    mutable std::vector<std::filesystem::path> files_;
};

} // namespace dpucheck::adapters
