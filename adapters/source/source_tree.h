#pragma once

#include "adapters/project_files.h"
#include "rules/config/config.h"

#include <map>
#include <memory>
#include <optional>
#include <string>

namespace dpucheck::adapters {

class SourceFile;

/// Finds the files that debug information names, and reads each at most once. Thread-safe.
class SourceTree {
public:
    /// `files` must outlive the tree.
    SourceTree(const ProjectFiles& files, rules::PathMap pathMap);

    const ProjectFiles& project() const { return files_; }
    /// Where the path map says that `recorded` is now, by the longest prefix first. The files need not exist.
    std::vector<std::filesystem::path> mapped(const std::filesystem::path& recorded) const;
    /// The file that leaves no doubt: the one that the path map gives, or `recorded` itself if it is in the project.
    std::optional<std::filesystem::path> exactly(const std::filesystem::path& recorded) const;
    /// The files of the project that share the longest path suffix with `recorded`.
    std::vector<std::filesystem::path> bySuffix(const std::filesystem::path& recorded) const;
    /// The code on a line of the host, in the file that is surely the one; else the line as recorded.
    rules::Location locate(const rules::HostLine& line) const;
    /// Null if the file cannot be read.
    std::shared_ptr<const SourceFile> open(const std::filesystem::path& file) const;

private:
    const ProjectFiles& files_;
    rules::PathMap pathMap_;
    mutable std::mutex mutex_;
    mutable std::map<std::filesystem::path, std::shared_ptr<const SourceFile>> opened_;
};

} // namespace dpucheck::adapters
