#include "base/glob.h"

#include <algorithm>
#include <fnmatch.h>
#include <set>

namespace dpucheck::base {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> segmentsOf(const fs::path& path) {
    std::vector<std::string> segments;
    for (const fs::path& segment : path.lexically_normal())
        if (!segment.empty() && segment != ".")
            segments.push_back(segment.string());
    return segments;
}

std::vector<fs::directory_entry> entriesOf(const fs::path& folder) {
    std::vector<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, error); !error && entry != fs::end(entry);
         entry.increment(error))
        entries.push_back(*entry);
    return entries;
}

void addFoldersBelow(const fs::path& folder, std::set<fs::path>& found) {
    if (!found.insert(folder).second)
        return;
    std::error_code error;
    for (const fs::directory_entry& entry : entriesOf(folder))
        if (entry.is_directory(error) && !entry.is_symlink(error) && !entry.path().filename().string().starts_with('.'))
            addFoldersBelow(folder / entry.path().filename(), found);
}

} // namespace

bool hasWildcards(std::string_view text) {
    return text.find_first_of("*?[") != std::string_view::npos;
}

bool matchesGlob(const std::string& pattern, const std::string& text) {
    return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool matchesPath(const std::string& pattern, const std::string& path) {
    std::vector<std::string> globs = segmentsOf(pattern);
    if (pattern.find('/') == std::string::npos)
        globs.insert(globs.begin(), "**");
    const std::vector<std::string> segments = segmentsOf(path);
    // reached[n]: the globs so far can stand for the first n segments.
    std::vector<bool> reached(segments.size() + 1);
    reached[0] = true;
    for (const std::string& glob : globs) {
        std::vector<bool> next(reached.size());
        for (std::size_t n = 0; n < next.size(); ++n)
            next[n] = glob == "**" ? reached[n] || (n > 0 && next[n - 1])
                                   : n > 0 && reached[n - 1] && matchesGlob(glob, segments[n - 1]);
        reached = next;
    }
    return !path.empty() && std::find(reached.begin(), reached.end(), true) != reached.end();
}

std::vector<fs::path> expandGlob(const fs::path& pattern) {
    std::set<fs::path> found = {fs::path()};
    for (const std::string& glob : segmentsOf(pattern)) {
        std::set<fs::path> next;
        for (const fs::path& folder : found) {
            std::error_code error;
            if (glob == "**") {
                addFoldersBelow(folder, next);
            } else if (fs::exists(folder / glob, error)) { // Also a folder with brackets in its name.
                next.insert(folder / glob);
            } else if (hasWildcards(glob)) {
                for (const fs::directory_entry& entry : entriesOf(folder))
                    if (fnmatch(glob.c_str(), entry.path().filename().c_str(), FNM_PERIOD) == 0)
                        next.insert(folder / entry.path().filename());
            }
        }
        found = std::move(next);
    }
    return {found.begin(), found.end()};
}

} // namespace dpucheck::base
