#pragma once

// The workspace has one thread that watches, and at most one that replays. The first turns file events and
// commands into Changes, and starts the second with them. Anything that makes a replay pointless stops it, and its
// result is never published. A trace that merely grows does not, or a long simulation would show nothing until its end.

#include "server/workspace/projects.h"
#include "server/workspace/watcher.h"

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

namespace dpucheck::server {

/// The public functions are for the protocol thread, and return at once.
class Workspace {
public:
    /// Called from the workspace's threads.
    struct Listener {
        std::function<void(unsigned percent)> progressed;
        std::function<void(std::vector<Outcome>)> checked;
        /// The check has no result; the findings before it stand.
        std::function<void(std::string reason)> interrupted;
        std::function<void(std::filesystem::path)> sourceChanged;
    };

    explicit Workspace(Listener listener);
    ~Workspace();

    /// By their resolved paths.
    void setFolders(Paths folders);
    void checkTrace(const std::filesystem::path& trace);
    void recheck();
    void clear();
    void cancel();
    /// Calls `done` once the listener has heard the result of all commands and file events so far.
    void whenIdle(std::function<void()> done);

private:
    void post(std::function<void()> command);
    void loop(const std::stop_token& stop);
    void notice(const FileEvent& event);
    void noticeWriting(const std::filesystem::path& trace);
    /// Returns whether the file is one by which such a run tells how it stands.
    bool noticeRunUnderWay(const std::filesystem::path& file);
    std::optional<std::chrono::milliseconds> patience() const;
    void supersede();
    void startRun();
    void endRun();

    Listener listener_;
    Watcher watcher_;
    std::mutex commandsMutex_;
    std::vector<std::function<void()>> commands_;

    // These belong to the watching thread.
    Paths folders_;
    Changes changes_;
    Paths beingWritten_;
    Inputs inputs_;
    bool isDue_ = false;
    bool hasGrown_ = false;
    std::chrono::steady_clock::time_point lastRun_, nextFollow_;
    std::vector<std::function<void()>> waiting_;

    // These belong to the replaying thread while there is one.
    Projects check_;
    std::optional<std::vector<Outcome>> outcomes_;
    std::string failure_;
    std::chrono::milliseconds planning_{};

    std::atomic<bool> runEnded_ = false;
    std::jthread run_;
    std::jthread thread_;
};

} // namespace dpucheck::server
