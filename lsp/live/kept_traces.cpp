#include "live/kept_traces.h"

#include "base/descriptor.h"
#include "base/error.h"
#include "check/check.h"

namespace dpucheck::live {

namespace fs = std::filesystem;

KeptTraces::KeptTraces(fs::path folder) : folder_(std::move(folder)) {
    std::error_code error;
    fs::create_directories(folder_, error);
    if (!error && access(folder_.c_str(), W_OK | X_OK) != 0)
        error.assign(errno, std::generic_category());
    if (error)
        throw base::Error(base::concat(folder_.string(), ": cannot keep traces there: ", error.message(),
                                       "; give --keep-traces a folder that you can write"));
}

KeptTraces::~KeptTraces() {
    std::error_code ignored;
    for (const auto& [name, writer] : writers_)
        fs::remove(draftOf(name), ignored);
}

fs::path KeptTraces::draftOf(const std::string& name) const {
    return folder_ / base::concat('.', name, '.', getpid(), ".part");
}

adapters::TraceWriter& KeptTraces::writerOf(const std::string& name) {
    const std::string file = name + ".zst";
    const std::lock_guard lock(mutex_);
    return writers_.try_emplace(file, draftOf(file), (folder_ / file).string()).first->second;
}

void KeptTraces::publish() {
    if (writers_.empty())
        return;
    for (auto& [name, writer] : writers_)
        writer.finish();
    try {
        std::vector<fs::path> outdated;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder_))
            if (check::isTraceName(entry.path()) && !entry.is_directory() &&
                !writers_.contains(entry.path().filename()))
                outdated.push_back(entry.path());
        for (const auto& [name, writer] : writers_)
            fs::rename(draftOf(name), folder_ / name);
        for (const fs::path& file : outdated)
            fs::remove(file);
    } catch (const fs::filesystem_error& error) {
        throw base::Error(base::concat(folder_.string(), ": cannot replace the kept traces: ", error.code().message()));
    }
}

} // namespace dpucheck::live
