#include "server/workspace/watcher.h"

#include "base/folder_walk.h"
#include "base/text.h"
#include "server/text/paths.h"

#include <algorithm>
#include <array>

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

namespace dpucheck::server {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t kEvents = IN_CREATE | IN_MODIFY | IN_CLOSE_WRITE | IN_MOVE | IN_DELETE | IN_EXCL_UNLINK;

/// Large, busy and never a home of traces.
bool isIgnored(const fs::path& folder) {
    return folder.filename() == ".git" || folder.filename() == "node_modules";
}

std::string cannotWatch(std::string_view setting) {
    return base::concat("Some changes to files will go unnoticed: the limit on inotify was reached. Raise fs.inotify.",
                        setting, ", or run the command dpucheck.recheck after each simulation.");
}

} // namespace

Watcher::Watcher()
    : inotify_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)), wakeUp_(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)) {
    if (wakeUp_ < 0) {
        const int error = errno;
        ::close(inotify_);
        throw std::system_error(error, std::generic_category(), "cannot watch files");
    }
    if (inotify_ < 0)
        failure_ = cannotWatch("max_user_instances");
}

Watcher::~Watcher() {
    ::close(inotify_);
    ::close(wakeUp_);
}

bool Watcher::watch(const fs::path& path) {
    const bool wasCovered = covers(path);
    if (!targets_.insert(path).second)
        return false;
    const std::size_t before = folders_.size();
    approach(path, nullptr);
    return !wasCovered || folders_.size() > before;
}

void Watcher::wait(std::optional<std::chrono::milliseconds> limit) const {
    std::array<pollfd, 2> sources{{{inotify_, POLLIN, 0}, {wakeUp_, POLLIN, 0}}};
    ::poll(sources.data(), sources.size(), limit ? static_cast<int>(limit->count()) : -1);
    eventfd_t ignored = 0;
    eventfd_read(wakeUp_, &ignored);
}

void Watcher::wake() const {
    eventfd_write(wakeUp_, 1);
}

std::vector<FileEvent> Watcher::take() {
    std::vector<FileEvent> events;
    alignas(inotify_event) std::array<char, 65536> buffer;
    // A read that leaves room has emptied the queue; reading on would never end beside a busy writer.
    for (ssize_t size = std::ssize(buffer); size > std::ssize(buffer) / 2;) {
        size = ::read(inotify_, buffer.data(), buffer.size());
        for (ssize_t at = 0; at < size;) {
            const auto& event = *reinterpret_cast<const inotify_event*>(buffer.data() + at);
            at += sizeof event + event.len;
            if (event.mask & IN_Q_OVERFLOW) {
                events.push_back({FileEvent::Kind::Lost});
                for (const fs::path& target : targets_)
                    approach(target, nullptr);
            } else if (event.mask & IN_IGNORED) {
                folders_.erase(event.wd);
            } else if (const auto folder = folders_.find(event.wd); folder != folders_.end() && event.len > 0) {
                translate(folder->second / event.name, event.mask, events);
            }
        }
    }
    return events;
}

void Watcher::translate(const fs::path& path, std::uint32_t mask, std::vector<FileEvent>& events) {
    if (mask & (IN_DELETE | IN_MOVED_FROM)) {
        if (mask & IN_ISDIR)
            forget(path);
        if (covers(path) ||
            std::ranges::any_of(targets_, [&](const auto& target) { return base::isInside(target, path); }))
            events.push_back({mask & IN_ISDIR ? FileEvent::Kind::RemovedFolder : FileEvent::Kind::Removed, path});
    } else if (mask & IN_ISDIR) {
        if (covers(path) && !isIgnored(path))
            descend(path, &events);
        for (const fs::path& target : targets_)
            if (base::isInside(target, path))
                approach(target, &events);
    } else if (covers(path)) {
        // A link is created without being opened, so nothing will close it.
        std::error_code error;
        const bool isLink = (mask & IN_CREATE) && (fs::is_symlink(path, error) || fs::hard_link_count(path, error) > 1);
        const bool isOpen = (mask & (IN_CREATE | IN_MODIFY)) && !isLink;
        events.push_back({isOpen ? FileEvent::Kind::Writing : FileEvent::Kind::Settled, path});
    }
}

bool Watcher::covers(const fs::path& path) const {
    for (fs::path above = path; above.has_relative_path(); above = above.parent_path())
        if (targets_.contains(above))
            return true;
    return false;
}

/// Watches each folder on the way to `target`, as any of them may be made or replaced later.
void Watcher::approach(const fs::path& target, std::vector<FileEvent>* found) {
    fs::path folder;
    for (const fs::path& part : target.parent_path())
        add(folder /= part);
    std::error_code error;
    if (fs::is_directory(target, error))
        descend(target, found);
    else if (found && fs::exists(target, error))
        found->push_back({FileEvent::Kind::Settled, target});
}

/// Lists a folder after watching it, so that no file falls between the two.
void Watcher::descend(const fs::path& folder, std::vector<FileEvent>* found) {
    add(folder);
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        std::error_code ignored;
        if (entry->is_directory(ignored) && !entry->is_symlink(ignored)) {
            if (!isIgnored(entry->path()))
                descend(entry->path(), found);
        } else if (found) {
            found->push_back({FileEvent::Kind::Settled, entry->path()});
        }
    }
}

void Watcher::add(const fs::path& folder) {
    const int descriptor = inotify_add_watch(inotify_, folder.c_str(), kEvents | IN_ONLYDIR);
    if (descriptor >= 0)
        folders_[descriptor] = folder;
    else if (errno == ENOSPC)
        failure_ = cannotWatch("max_user_watches");
}

void Watcher::forget(const fs::path& folder) {
    std::erase_if(folders_, [&](const auto& entry) {
        if (!base::isInside(entry.second, folder))
            return false;
        inotify_rm_watch(inotify_, entry.first);
        return true;
    });
}

} // namespace dpucheck::server
