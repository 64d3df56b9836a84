#pragma once

#include "check/check.h"
#include "live/keeping/kept_traces.h"

#include <chrono>
#include <list>

namespace dpucheck::live {

/// Keeps a run in a folder: its record from start to end, its executables and sources, and at last its traces. The run
/// before stays whole until this one has all of its traces written.
class RunKeeper final : public check::InputKeeper {
public:
    /// `record` has the command and its options. Throws Error, as KeptFolder does.
    RunKeeper(const std::filesystem::path& folder, std::uint64_t limit, check::Checker& checker,
              adapters::RunRecord record);
    ~RunKeeper() override;

    /// The first is the run's own. The traces of a further one are dropped unless `keepSchedule` follows.
    KeptTraces& beginSchedule(std::optional<std::uint64_t> seed);
    /// Throws Error if the traces cannot be written.
    void keepSchedule(bool hostFails);
    void update(const adapters::RunProgress& progress, std::span<const rules::Finding> fresh);
    bool isAskedToStop() const { return folder_.isAskedToStop(); }
    /// Whether the limit has been reached since it was last asked.
    bool hasJustFilledUp();
    /// For `finish` to keep. It is the run's report as an editor's check would give it.
    void offerReport(rules::Report report);
    /// Adds to the report what could not be kept. Returns the size of the run, if it is in place.
    std::optional<std::uint64_t> finish(rules::Report& report, const adapters::RunProgress& progress);

    std::shared_ptr<const adapters::KeptSources> recall(std::string_view executable) override;
    void keepProgram(const std::string& recorded, const std::string& name, std::string_view bytes,
                     const adapters::KeptSources& sources) override;

private:
    struct Schedule {
        std::optional<std::uint64_t> seed;
        std::unique_ptr<KeptTraces> traces;
        bool isKept = false, hostFails = false;
    };

    void keepHostSource(const rules::HostLine& line);
    void keepSource(const std::string& recorded, const std::string& name, std::string_view text,
                    const std::set<std::uint32_t>& changedLines = {});
    void publishTraces();
    /// With all that is ours among the pending files.
    void saveMeanwhile();

    KeptFolder folder_;
    Allowance allowance_;
    bool wasFull_ = false;
    std::string report_;
    check::Checker& checker_;
    std::shared_ptr<const check::KeptRun> earlier_;
    std::list<Schedule> schedules_;
    std::chrono::steady_clock::time_point saved_;

    std::mutex mutex_;
    adapters::RunRecord record_;
    std::set<std::string> hostFiles_;
    std::optional<std::string> failure_;
};

} // namespace dpucheck::live
