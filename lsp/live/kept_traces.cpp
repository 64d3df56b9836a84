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

KeptTraces::~KeptTraces() {
    std::error_code ignored;
    for (const auto& [name, copy] : copies_) {
        fs::remove(draftOf(name), ignored);
        fs::remove(adapters::hostNotesOf(draftOf(name)), ignored);
    }
    if (hasMadeFolder_)
        fs::remove(folder_, ignored); // If it is empty.
}

fs::path KeptTraces::draftOf(const std::string& name) const {
    return folder_ / base::concat('.', name, '.', getpid(), ".part");
}

KeptTraces::Copy& KeptTraces::add(std::string name) {
    constexpr unsigned kFirstSpareRank = 0x1000;
    const std::lock_guard lock(mutex_);
    std::error_code ignored; // The first write says why.
    hasMadeFolder_ |= fs::create_directories(folder_, ignored);
    for (unsigned rank = kFirstSpareRank; copies_.contains(name + ".zst"); ++rank)
        name = check::traceNameOf(rank, 0);
    return copies_.try_emplace(name + ".zst", *this, name).first->second;
}

void KeptTraces::close() {
    for (auto& [name, copy] : copies_) {
        copy.trace.flush();
        if (copy.hasNotes_)
            copy.notes_.flush();
    }
}

std::vector<fs::path> KeptTraces::publish() {
    std::vector<fs::path> traces;
    for (const auto& [name, copy] : copies_) {
        const fs::path& trace = traces.emplace_back(folder_ / name);
        if (copy.hasNotes_)
            fs::rename(adapters::hostNotesOf(draftOf(name)), adapters::hostNotesOf(trace));
        else
            fs::remove(adapters::hostNotesOf(trace));
        fs::rename(draftOf(name), trace);
    }
    return traces;
}

void removeTracesIn(const fs::path& folder, const std::set<fs::path>& keep, bool prune) {
    if (!fs::is_directory(folder))
        return;
    std::vector<fs::path> outdated;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder))
        if (check::isTraceName(entry.path()) && !entry.is_directory() && !keep.contains(entry.path()))
            outdated.push_back(entry.path());
    for (const fs::path& file : outdated) {
        fs::remove(adapters::hostNotesOf(file));
        fs::remove(file);
    }
    if (prune && fs::is_empty(folder))
        fs::remove(folder);
}

} // namespace dpucheck::live
