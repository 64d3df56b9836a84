#include "adapters/project_files.h"

#include <algorithm>

namespace dpucheck::adapters {
namespace fs = std::filesystem;
namespace {

/// Keeps a check that was started in a home or root folder from walking the whole disk.
constexpr std::size_t kMaxEntries = 500'000;

} // namespace

std::size_t sharedSuffix(const fs::path& first, const fs::path& second) {
    const std::vector<fs::path> a(first.begin(), first.end()), b(second.begin(), second.end());
    return std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
}

ProjectFiles::ProjectFiles(const fs::path& root, fs::path workingFolder)
    : root_(root.lexically_normal()), workingFolder_(std::move(workingFolder)) {
    if (!root_.has_filename())
        root_ = root_.parent_path();
}

const base::FolderWalk& ProjectFiles::walk() const {
    std::call_once(walked_, [this] { walk_ = base::walkFolder(root_, kMaxEntries); });
    return walk_;
}

const std::vector<fs::path>& ProjectFiles::all() const {
    std::call_once(listed_, [this] {
        std::error_code ignored;
        for (const fs::directory_entry& file : walk().files)
            if (file.is_regular_file(ignored))
                files_.push_back(file.path());
        if (!workingFolder_.empty() && !base::isInside(workingFolder_, root_))
            for (const fs::directory_entry& file : base::walkFolder(workingFolder_, kMaxEntries).files)
                if (file.is_regular_file(ignored) && !base::isInside(file.path(), root_))
                    files_.push_back(file.path());
    });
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
