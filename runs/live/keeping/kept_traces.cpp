#include "live/keeping/kept_traces.h"

#include "adapters/source/placing/fingerprint.h"
#include "check/trace_names.h"

namespace dpucheck::live {
namespace {

namespace fs = std::filesystem;

/// Thousands of scripts may be written at once.
constexpr adapters::Packing kOfScripts{.frameBytes = std::size_t{32} * 1024};
constexpr adapters::Packing kOfCalls{.frameBytes = kOfScripts.frameBytes, .level = adapters::Packing::kQuick};
/// This packs only long repeats. Finding the short ones in a host's numbers would add a sixth to a run's time.
constexpr adapters::Packing kOfData{.level = -200, .appendBytes = std::size_t{1} << 20};

} // namespace

KeptTraces::Draft::Draft(KeptTraces& owner, std::string file, adapters::Packing packing)
    : allowance_(owner.allowance_), file_(std::move(file)), draft_(owner.folder_.draftOf(adapters::digestOf({file_}))),
      writer_(draft_, owner.folder_.path() / file_,
              {packing.frameBytes, packing.level, packing.appendBytes, &allowance_.used}) {}

KeptTraces::Draft::~Draft() {
    if (!isUsed_ || isPublished_)
        return;
    unlink(draft_.c_str());
    allowance_.used -= writer_.storedBytes();
}

adapters::TraceWriter& KeptTraces::Draft::writer() {
    isUsed_ = true;
    return writer_;
}

KeptTraces::Copy::Copy(KeptTraces& owner, const std::string& traceName, bool isScript)
    : owner_(owner), name_(traceName),
      file_(owner, owner.subfolder_ / (name_ + ".zst"), isScript ? kOfScripts : adapters::Packing()) {
    adapters::TraceWriter& writer = file_.writer();
    if (isScript)
        script_.emplace(writer, fs::path(owner.data_.file_).filename().native(), !owner.subfolder_.empty());
}

void KeptTraces::Copy::write(std::span<const std::byte> records) {
    if (owner_.hasRoom())
        file_.writer().write(records);
}

void KeptTraces::Copy::write(const adapters::script::Entry& entry) {
    if (owner_.hasRoom())
        script_.value().write(entry);
}

KeptTraces::KeptTraces(KeptFolder& folder, Allowance& allowance, fs::path subfolder, HostSourceKeeper keeper)
    : keepHostSource_(std::move(keeper)), folder_(folder), allowance_(allowance), subfolder_(std::move(subfolder)),
      calls_(*this, runFileFor("calls"), kOfCalls), data_(*this, runFileFor("data"), kOfData) {}

std::string KeptTraces::runFileFor(std::string_view purpose) const {
    return adapters::keptFileIn("", adapters::keptNameOf(base::concat(folder_.token(), subfolder_.native(), purpose)));
}

bool KeptTraces::hasRoom() {
    if (allowance_.used >= allowance_.limit)
        isCut_ = true;
    return !isCut_;
}

KeptTraces::Copy& KeptTraces::add(std::string name, bool isScript) {
    constexpr unsigned kFirstSpareRank = 0x1000;
    const std::lock_guard lock(mutex_);
    for (unsigned rank = kFirstSpareRank; copies_.contains(name); ++rank)
        name = check::traceNameOf(rank, 0);
    return copies_.try_emplace(name, *this, name, isScript).first->second;
}

adapters::StoredPieces KeptTraces::store(const simulator::Parcel& parcel) {
    const std::lock_guard lock(mutex_);
    // Without room no entry is written that would need the pieces.
    return dataWriter_.store(data_.writer(), parcel, [this] { return hasRoom(); });
}

void KeptTraces::keepCall(const engine::HostStack& stack, const engine::Event& event) {
    keepHostSources(stack);
    if (event.kind == engine::EventKind::HostBuffer)
        if (const engine::SharedStack& allocation =
                static_cast<const engine::HostBufferEvent&>(event).buffer.allocation)
            keepHostSources(*allocation);
    if (hasRoom())
        callWriter_.write(calls_.writer(), stack, event);
}

std::vector<KeptTraces::Draft*> KeptTraces::usedDrafts() {
    std::vector<Draft*> drafts{&calls_, &data_};
    for (auto& [name, copy] : copies_)
        drafts.push_back(&copy.file_);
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
    for (Draft* draft : usedDrafts()) {
        folder_.putInPlace(draft->draft_, draft->file_);
        draft->isPublished_ = true;
    }
    for (const auto& [name, copy] : copies_)
        contents.traces.push_back({copy.file_.file_, copy.file_.writer_.storedBytes(), seed, hostFails, 0});
    for (const auto& [draft, list] : {std::pair(&calls_, &contents.calls), {&data_, &contents.data}})
        if (draft->isUsed_)
            list->push_back({fs::path(draft->file_).filename(), draft->writer_.storedBytes(), seed});
    if (isCut_)
        contents.reachedLimit = allowance_.limit;
}

} // namespace dpucheck::live
