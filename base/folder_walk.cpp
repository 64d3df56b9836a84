#include "base/folder_walk.h"

#include <sys/stat.h>

#include <algorithm>
#include <deque>
#include <set>

namespace dpucheck::base {

namespace fs = std::filesystem;

FolderWalk walkFolder(const fs::path& root, std::size_t mostEntries) {
    FolderWalk walk;
    std::deque<fs::path> folders{root};
    std::set<fs::path> links;
    std::set<std::pair<dev_t, ino_t>> listed;
    std::error_code ignored;
    const fs::path realRoot = fs::canonical(root, ignored);
    for (std::size_t entries = 0; !folders.empty() || !links.empty(); folders.pop_front()) {
        walk.isCut = entries >= mostEntries;
        if (walk.isCut)
            break;
        if (folders.empty())
            folders.push_back(links.extract(links.begin()).value());
        if (struct stat status = {};
            stat(folders.front().c_str(), &status) == 0 && !listed.emplace(status.st_dev, status.st_ino).second)
            continue;
        const auto known = std::ssize(folders);
        std::error_code error;
        for (fs::directory_iterator at(folders.front(), error), end; !error && at != end; at.increment(error)) {
            ++entries;
            const fs::path name = at->path().filename();
            if (!at->is_directory(ignored))
                walk.files.push_back(*at);
            else if (name == ".git" || name == "node_modules")
                continue;
            else if (!at->is_symlink(ignored))
                folders.push_back(at->path());
            else if (!isInside(realRoot, fs::canonical(at->path(), ignored))) // One that leads up would add siblings.
                links.insert(at->path());
        }
        if (error && error != std::errc::no_such_file_or_directory)
            walk.unreadable[folders.front()] = error;
        std::sort(folders.begin() + known, folders.end());
    }
    std::sort(walk.files.begin(), walk.files.end());
    return walk;
}

bool isInside(const fs::path& file, const fs::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first == folder.end();
}

} // namespace dpucheck::base
