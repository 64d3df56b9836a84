#include "adapters/project_files.h"

#include <algorithm>
#include <deque>

namespace dpucheck::adapters {
namespace fs = std::filesystem;
namespace {

/// Keeps a check that was started in a home or root folder from walking the whole disk.
constexpr std::size_t kMaxEntries = 500'000;

std::vector<fs::path> walk(const fs::path& root) {
    std::vector<fs::path> files;
    std::deque<fs::path> folders{root};
    for (std::size_t entries = 0; !folders.empty() && entries < kMaxEntries; folders.pop_front()) {
        const std::size_t known = folders.size();
        std::error_code error;
        for (fs::directory_iterator at(folders.front(), error), end; !error && at != end; at.increment(error)) {
            ++entries;
            std::error_code ignored;
            if (at->is_regular_file(ignored)) {
                files.push_back(at->path());
            } else if (!at->is_symlink(ignored) && at->is_directory(ignored)) {
                const fs::path name = at->path().filename();
                if (name != ".git" && name != "node_modules")
                    folders.push_back(at->path());
            }
        }
        std::sort(folders.begin() + known, folders.end());
    }
    std::ranges::sort(files);
    return files;
}

} // namespace

std::size_t sharedSuffix(const fs::path& first, const fs::path& second) {
    const std::vector<fs::path> a(first.begin(), first.end()), b(second.begin(), second.end());
    return std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
}

ProjectFiles::ProjectFiles(const fs::path& root) : root_(root.lexically_normal()) {
    if (!root_.has_filename())
        root_ = root_.parent_path();
}

const std::vector<fs::path>& ProjectFiles::all() const {
    std::call_once(listed_, [this] { files_ = walk(root_); });
    return files_;
}

std::vector<fs::path> ProjectFiles::named(const fs::path& name) const {
    const std::string ending = '/' + name.native();
    std::vector<fs::path> found;
    for (const fs::path& file : all())
        if (file.native().ends_with(ending))
            found.push_back(file);
    return found;
}

std::string ProjectFiles::display(const fs::path& file) const {
    const fs::path normal = file.lexically_normal();
    const fs::path inside = normal.lexically_relative(root_);
    return inside.empty() || *inside.begin() == ".." ? normal : inside;
}

} // namespace dpucheck::adapters
