#pragma once

#include "adapters/run_record.h"
#include "base/descriptor.h"
#include "check/check.h"
#include "live/host_command.h"
#include "live/kept_traces.h"

#include <chrono>
#include <list>

namespace dpucheck::live {

/// Keeps a run in a folder: its record from start to end, its executables and sources, and at last its traces.
class RunKeeper final : public check::InputKeeper {
public:
    /// `record` has the command and its options. Throws Error if the folder cannot be written, or another run has it.
    RunKeeper(const std::filesystem::path& folder, check::Checker& checker, adapters::RunRecord record);
    ~RunKeeper() override;

    /// The first is the run's own. The traces of a further one are dropped unless `keepSchedule` follows.
    KeptTraces& beginSchedule(std::optional<std::uint64_t> seed);
    /// Throws Error if the traces cannot be written.
    void keepSchedule(bool hostFails);
    void update(const adapters::RunProgress& progress, std::span<const rules::Finding> fresh);
    /// Adds to the report what could not be kept.
    void finish(rules::Report& report, const adapters::RunProgress& progress);

    std::shared_ptr<const adapters::KeptSources> recall(std::string_view executable) override;
    void keepProgram(const std::string& recorded, const std::string& name, std::string_view bytes,
                     const adapters::KeptSources& sources) override;

private:
    struct Schedule {
        std::optional<std::uint64_t> seed;
        std::unique_ptr<KeptTraces> traces;
        bool isKept = false, hostFails = false;
    };

    void takeFolder();
    void keepHostSource(const rules::HostLine& line);
    void keepSource(const std::string& recorded, const std::string& name, std::string_view text);
    void publishTraces();
    void save();
    void removeUnlistedFiles() const;

    std::filesystem::path folder_;
    check::Checker& checker_;
    base::OwnedDescriptor lock_;
    bool hasRecord_ = true; ///< Not if another program has a file of that name there.
    std::shared_ptr<const check::KeptRun> earlier_;
    adapters::RunRecord record_;
    std::list<Schedule> schedules_;
    std::chrono::steady_clock::time_point saved_;

    std::mutex mutex_;
    adapters::RunRecord::Contents own_;
    std::set<std::string> hostFiles_;
    std::optional<std::string> failure_;
};

} // namespace dpucheck::live
