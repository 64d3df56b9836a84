#pragma once

#include "adapters/run_record.h"
#include "rules/findings/report.h"

#include <atomic>
#include <mutex>
#include <span>

namespace dpucheck::live {

using adapters::RunProgress;

/// Hears of a run while it lasts, on the thread that started it.
class RunListener {
public:
    virtual ~RunListener() = default;

    /// The host is run again; without a seed, in the default order. A control only confirms a failure.
    virtual void rerunning(std::optional<std::uint64_t> seed, bool isControl) = 0;
    /// The check goes on.
    virtual void keepingHasStopped(std::uint64_t limit) = 0;
    virtual void hasKept(const std::filesystem::path& folder, std::uint64_t bytes) = 0;
    virtual bool wantsNews() const = 0;
    /// Several times a second. `fresh` are the findings that have first occurred since.
    virtual void update(const RunProgress& progress, std::span<const rules::Finding> fresh) = 0;
};

/// Gathers what the DPUs of all schedules have done so far. Thread-safe.
class RunWatch {
public:
    RunWatch(bool wantsFindings, bool stopsOnError)
        : wantsFindings_(wantsFindings || stopsOnError), stopsOnError_(stopsOnError) {}

    void beginSchedule(std::optional<std::uint64_t> seed);
    void addDpu() { ++dpus_; }
    void addWork(std::uint64_t instructions, std::uint32_t launch);
    bool wantsFindings() const { return wantsFindings_; }
    void addFindings(std::span<const rules::Finding> findings);
    bool hasStoppedOnError() const { return stopped_; }

    RunProgress progress() const;
    std::vector<rules::Finding> takeFresh();

private:
    const bool wantsFindings_, stopsOnError_;
    std::atomic<std::size_t> dpus_ = 0;
    std::atomic<std::uint32_t> launch_ = 0;
    std::atomic<std::uint64_t> instructions_ = 0;
    std::atomic<bool> stopped_ = false;
    mutable std::mutex mutex_;
    std::optional<std::uint64_t> seed_;
    std::set<std::pair<rules::Location, std::string>> seen_;
    std::vector<rules::Finding> fresh_;
};

} // namespace dpucheck::live
