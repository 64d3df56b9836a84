#pragma once

#include "adapters/project_files.h"
#include "adapters/source/files/kept_sources.h"
#include "rules/config/config.h"

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace dpucheck::adapters {

/// Reads each file at most once. Thread-safe.
class SourceCache {
public:
    /// Null if the file cannot be read.
    std::shared_ptr<const SourceFile> open(const std::filesystem::path& file);

private:
    std::mutex mutex_;
    std::map<std::filesystem::path, std::shared_ptr<const SourceFile>> opened_;
};

/// Finds the files that debug information names. Thread-safe.
class SourceTree {
public:
    /// `files` must outlive the tree.
    SourceTree(const ProjectFiles& files, rules::PathMap pathMap, std::shared_ptr<SourceCache> cache = nullptr);

    const ProjectFiles& project() const { return files_; }
    /// Where the path map says that `recorded` is now, by the longest prefix first. The files need not exist.
    std::vector<std::filesystem::path> mapped(const std::filesystem::path& recorded) const;
    /// The file that leaves no doubt: the one that the path map gives, or `recorded` itself if it is in the project.
    std::optional<std::filesystem::path> exactly(const std::filesystem::path& recorded) const;
    /// The files of the project that share the longest path suffix with `recorded`.
    std::vector<std::filesystem::path> bySuffix(const std::filesystem::path& recorded) const;
    /// The code on a line of the host, in the file that is surely the one; else the line as recorded.
    rules::Location locate(const rules::HostLine& line, const KeptSources* kept = nullptr) const;

    struct Recalled {
        std::string name;
        std::shared_ptr<const SourceFile> file; ///< The present one if it has the same code, since its comments count.
        bool isEdited = false;
    };
    /// Nothing unless `kept`, which may be null, has the file.
    std::optional<Recalled> recall(const std::string& recorded, const KeptSources* kept) const;
    /// Null if the file cannot be read.
    std::shared_ptr<const SourceFile> open(const std::filesystem::path& file) const { return cache_->open(file); }

private:
    const ProjectFiles& files_;
    rules::PathMap pathMap_;
    std::shared_ptr<SourceCache> cache_;
};

} // namespace dpucheck::adapters
