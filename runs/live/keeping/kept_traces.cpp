#include "live/keeping/kept_traces.h"

#include "adapters/source/placing/fingerprint.h"
#include "check/trace_names.h"

namespace dpucheck::live {

namespace fs = std::filesystem;

KeptTraces::Draft::Draft(KeptFolder& folder, std::string file)
    : file_(std::move(file)), draft_(folder.draftOf(adapters::digestOf({file_}))),
      writer_(draft_, folder.path() / file_) {}

KeptTraces::Draft::~Draft() {
    if (isUsed_)
        unlink(draft_.c_str());
}

adapters::TraceWriter& KeptTraces::Draft::writer() {
    isUsed_ = true;
    return writer_;
}

KeptTraces::Copy::Copy(KeptFolder& folder, const fs::path& subfolder, const std::string& traceName)
    : name(traceName), trace(folder, subfolder / (name + ".zst")), notes(folder, adapters::hostNotesOf(trace.file_)) {
    trace.writer();
}

KeptTraces::KeptTraces(KeptFolder& folder, fs::path subfolder, HostSourceKeeper keeper)
    : keepHostSource_(std::move(keeper)), folder_(folder), subfolder_(std::move(subfolder)),
      calls_(folder, adapters::keptFileIn("", adapters::keptNameOf(folder.token() + subfolder_.native()))) {}

KeptTraces::Copy& KeptTraces::add(std::string name) {
    constexpr unsigned kFirstSpareRank = 0x1000;
    const std::lock_guard lock(mutex_);
    for (unsigned rank = kFirstSpareRank; copies_.contains(name); ++rank)
        name = check::traceNameOf(rank, 0);
    return copies_.try_emplace(name, folder_, subfolder_, name).first->second;
}

std::vector<KeptTraces::Draft*> KeptTraces::usedDrafts() {
    std::vector<Draft*> drafts{&calls_};
    for (auto& [name, copy] : copies_)
        drafts.insert(drafts.end(), {&copy.notes, &copy.trace});
    std::erase_if(drafts, [](const Draft* draft) { return !draft->isUsed_; });
    return drafts;
}

void KeptTraces::close() {
    for (Draft* draft : usedDrafts())
        draft->writer_.flush();
}

void KeptTraces::claimNames() {
    for (const Draft* draft : usedDrafts())
        folder_.claim(draft->file_);
}

void KeptTraces::publish(adapters::RunRecord::Contents& contents, std::optional<std::uint64_t> seed, bool hostFails) {
    for (const Draft* draft : usedDrafts())
        folder_.putInPlace(draft->draft_, draft->file_);
    const auto bytesOf = [](const Draft& draft) { return draft.writer_.storedBytes(); };
    for (const auto& [name, copy] : copies_)
        contents.traces.push_back({copy.trace.file_, bytesOf(copy.trace), seed, hostFails, bytesOf(copy.notes)});
    if (calls_.isUsed_)
        contents.calls.push_back({fs::path(calls_.file_).filename(), bytesOf(calls_), seed});
}

} // namespace dpucheck::live
