#include "base/error.h"
#include "check/check.h"
#include "check/trace_names.h"

#include "adapters/project_files.h"
#include "base/glob.h"
#include "base/text.h"

#include <algorithm>
#include <cstdlib>

namespace dpucheck::check {
namespace {

namespace fs = std::filesystem;

class TraceList {
public:
    /// `origin` says where the name came from, for errors.
    void add(const fs::path& name, std::string_view origin) {
        if (name == "-") {
            traces_.push_back(name);
            return;
        }
        std::error_code error;
        const bool exists = fs::exists(name, error);
        if (error)
            throw base::Error(base::concat(name.string(), origin, ": cannot be read: ", error.message()));
        if (!exists && !base::hasWildcards(name.string()))
            throw base::Error(base::concat(name.string(), origin, ": no such file or folder; ", rules::kHowToRecord));
        const std::size_t before = traces_.size();
        for (const fs::path& path : exists ? std::vector{name} : base::expandGlob(name)) {
            if (fs::is_directory(path, error))
                addFolder(path);
            else
                addFile(path);
        }
        if (traces_.size() == before)
            throw base::Error(base::concat(name.string(), origin, ": no trace there; ", rules::kHowToRecord));
    }

    void addFile(const fs::path& file) { traces_.push_back(fs::absolute(file).lexically_normal()); }

    std::vector<fs::path> sorted() && {
        std::ranges::sort(traces_);
        traces_.erase(std::unique(traces_.begin(), traces_.end()), traces_.end());
        return std::move(traces_);
    }

private:
    void addFolder(const fs::path& folder) {
        std::error_code error, ignored;
        for (fs::recursive_directory_iterator at(folder, error), end; !error && at != end; at.increment(error))
            if (isTraceName(at->path()) && !at->is_directory(ignored))
                addFile(at->path());
        if (error)
            throw base::Error(base::concat(folder.string(), ": cannot list all of the folder: ", error.message()));
    }

    std::vector<fs::path> traces_;
};

} // namespace

std::vector<fs::path> findTraces(std::span<const std::string> named, const rules::Config& config,
                                 const fs::path& project) {
    TraceList list;
    const char* fromEnvironment = std::getenv("UPMEM_TRACE_DIR");
    if (!named.empty()) {
        for (const std::string& name : named)
            list.add(name, "");
    } else if (!config.traces.empty()) {
        for (const fs::path& name : config.traces)
            list.add(name, " (from `traces` in the config)");
    } else if (fromEnvironment && *fromEnvironment) {
        list.add(fromEnvironment, " (from $UPMEM_TRACE_DIR)");
    } else {
        const adapters::ProjectFiles files(project);
        for (const fs::path& file : files.all())
            if (isTraceName(file))
                list.addFile(file);
    }
    return std::move(list).sorted();
}

} // namespace dpucheck::check
