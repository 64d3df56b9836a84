#pragma once

#include "adapters/script/script.h"
#include "adapters/trace/host_calls.h"
#include "live/keeping/kept_folder.h"

#include <map>

namespace dpucheck::live {

/// The disk space of a kept run, in bytes.
struct Allowance {
    std::uint64_t limit = 0;
    std::atomic<std::uint64_t> used = 0;
};

/// What is kept of one schedule: a script or a trace for each DPU, the host's calls, and their data. They are drafts
/// until `publish`, and without it they are removed. Once the allowance is used up, they grow no more. Throws Error.
class KeptTraces {
    /// A file that is being written. For one thread at a time.
    class Draft {
    public:
        /// `file` is its name to be, relative to the folder.
        Draft(KeptTraces& owner, std::string file, adapters::Packing packing);
        Draft(const Draft&) = delete;
        Draft& operator=(const Draft&) = delete;
        ~Draft();

        /// From now on there is such a file.
        adapters::TraceWriter& writer();

    private:
        friend KeptTraces;
        Allowance& allowance_;
        std::string file_;
        std::filesystem::path draft_;
        adapters::TraceWriter writer_;
        bool isUsed_ = false, isPublished_ = false;
    };

public:
    /// Of one DPU, which has either records or entries. For one thread at a time.
    class Copy {
    public:
        Copy(KeptTraces& owner, const std::string& traceName, bool isScript);

        /// Without `.zst`.
        const std::string& name() const { return name_; }
        void write(std::span<const std::byte> records);
        void write(const adapters::script::Entry& entry);

    private:
        friend KeptTraces;
        KeptTraces& owner_;
        std::string name_;
        Draft file_;
        std::optional<adapters::ScriptWriter> script_;
    };

    using HostSourceKeeper = std::function<void(const rules::HostLine&)>;

    /// `subfolder` is empty for the run's own schedule.
    KeptTraces(KeptFolder& folder, Allowance& allowance, std::filesystem::path subfolder, HostSourceKeeper keeper);

    /// It gets another name if that is taken, as when both simulators run. These two are thread-safe.
    Copy& add(std::string name, bool isScript);
    adapters::StoredPieces store(const simulator::Parcel& parcel);
    /// These two are for one thread at a time.
    void keepCall(const engine::HostStack& stack, const engine::Event& event);
    void keepTime(const rules::RunTime& time) { adapters::HostCallWriter::write(calls_.writer(), time); }
    void keepHostSources(const engine::HostStack& stack) const { std::ranges::for_each(stack.frames, keepHostSource_); }

    bool empty() const { return copies_.empty(); }
    /// Something was left out for want of room.
    bool isCut() const { return isCut_; }
    /// Writes what is left.
    void close();
    /// Makes sure that their names are ours.
    void claimNames();
    /// Gives them their names, and lists them in `contents`.
    void publish(adapters::RunRecord::Contents& contents, std::optional<std::uint64_t> seed, bool hostFails);

private:
    std::string runFileFor(std::string_view purpose) const;
    bool hasRoom();
    std::vector<Draft*> usedDrafts();

    HostSourceKeeper keepHostSource_;
    KeptFolder& folder_;
    Allowance& allowance_;
    std::filesystem::path subfolder_;
    std::atomic<bool> isCut_ = false;
    std::mutex mutex_;
    std::map<std::string, Copy> copies_;
    Draft calls_, data_;
    adapters::HostCallWriter callWriter_;
    adapters::SentDataWriter dataWriter_;
};

} // namespace dpucheck::live
