#include "live/kept_traces.h"

#include "base/descriptor.h"
#include "base/error.h"
#include "check/check.h"

namespace dpucheck::live {

namespace fs = std::filesystem;

KeptTraces::Copy::Copy(const KeptTraces& kept, const std::string& traceName)
    : name(traceName), trace(kept.draftOf(name + ".zst"), kept.folder_ / (name + ".zst")),
      notes_(adapters::hostNotesOf(kept.draftOf(name + ".zst")),
             adapters::hostNotesOf(kept.folder_ / (name + ".zst"))) {}

adapters::TraceWriter& KeptTraces::Copy::notes() {
    hasNotes_ = true;
    return notes_;
}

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
    for (const auto& [name, copy] : copies_) {
        fs::remove(draftOf(name), ignored);
        fs::remove(adapters::hostNotesOf(draftOf(name)), ignored);
    }
}

fs::path KeptTraces::draftOf(const std::string& name) const {
    return folder_ / base::concat('.', name, '.', getpid(), ".part");
}

KeptTraces::Copy& KeptTraces::add(std::string name) {
    constexpr unsigned kFirstSpareRank = 0x1000;
    const std::lock_guard lock(mutex_);
    for (unsigned rank = kFirstSpareRank; copies_.contains(name + ".zst"); ++rank)
        name = check::traceNameOf(rank, 0);
    return copies_.try_emplace(name + ".zst", *this, name).first->second;
}

void KeptTraces::publish() {
    if (copies_.empty())
        return;
    for (auto& [name, copy] : copies_) {
        copy.trace.flush();
        if (copy.hasNotes_)
            copy.notes_.flush();
    }
    try {
        std::vector<fs::path> outdated;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder_))
            if (check::isTraceName(entry.path()) && !entry.is_directory())
                outdated.push_back(entry.path());
        for (const fs::path& file : outdated) {
            fs::remove(adapters::hostNotesOf(file));
            if (!copies_.contains(file.filename()))
                fs::remove(file);
        }
        for (const auto& [name, copy] : copies_) {
            if (copy.hasNotes_)
                fs::rename(adapters::hostNotesOf(draftOf(name)), adapters::hostNotesOf(folder_ / name));
            fs::rename(draftOf(name), folder_ / name);
        }
    } catch (const fs::filesystem_error& error) {
        throw base::Error(base::concat(folder_.string(), ": cannot replace the kept traces: ", error.code().message()));
    }
}

} // namespace dpucheck::live
