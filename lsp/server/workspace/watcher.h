#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace dpucheck::server {

struct FileEvent {
    enum class Kind : std::uint8_t {
        Writing, ///< Created or written, and still open.
        Settled, ///< Closed after writing, moved here, or found in a new folder.
        Removed,
        RemovedFolder, ///< With all that was in it.
        Lost,          ///< The kernel dropped events: anything may have changed.
    };

    Kind kind = Kind::Lost;
    std::filesystem::path path;
};

/// Watches files with inotify, since most editors will not do so for a server. Only `wake` is thread-safe.
class Watcher {
public:
    Watcher();
    ~Watcher();
    Watcher(const Watcher&) = delete;
    Watcher& operator=(const Watcher&) = delete;

    /// Watches a file, or a folder with all below it. It need not exist yet. Returns whether that is new.
    bool watch(const std::filesystem::path& path);
    /// Blocks until there may be events, or `wake` was called.
    void wait(std::optional<std::chrono::milliseconds> limit) const;
    void wake() const;
    /// Everything that has happened so far, in order. Never blocks.
    std::vector<FileEvent> take();
    /// Why changes may go unnoticed; empty if none will.
    const std::string& failure() const { return failure_; }

private:
    bool covers(const std::filesystem::path& path) const;
    void descend(const std::filesystem::path& folder, std::vector<FileEvent>* found);
    void approach(const std::filesystem::path& target, std::vector<FileEvent>* found);
    void add(const std::filesystem::path& folder);
    void forget(const std::filesystem::path& folder);
    void translate(const std::filesystem::path& path, std::uint32_t mask, std::vector<FileEvent>& events);

    int inotify_;
    int wakeUp_;
    std::map<int, std::filesystem::path> folders_;
    std::set<std::filesystem::path> targets_;
    std::string failure_;
};

} // namespace dpucheck::server
