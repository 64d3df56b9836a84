#pragma once

#include "adapters/run_record.h"
#include "check/kept_run.h"
#include "rules/config/config.h"
#include "rules/findings/report.h"
#include "server/workspace/time_change.h"

#include <filesystem>
#include <map>
#include <span>

namespace dpucheck::server {

struct Status {
    /// Of several projects, the one with the last of these speaks for all.
    enum class State : std::uint8_t { NoTrace, Clean, Findings, CouldNotCheck, Checking, Running };

    State state = State::Checking;
    std::string message;
    std::size_t findings = 0;
    std::optional<adapters::RunProgress> progress; ///< While it is running.
    bool isStale = false;           ///< It would be clean, but a source or the program has changed since.
    std::optional<TimeChange> time; ///< Of a run that was checked whole.

    bool operator==(const Status&) const = default;
};

/// All that the user is to see of one project.
struct Outcome {
    std::filesystem::path project;               ///< What the files of findings and mistakes are relative to.
    std::shared_ptr<const rules::Config> config; ///< The one that judged.
    std::vector<rules::Mistake> mistakes;        ///< Of the saved config, which then is not that one.
    rules::Report report;
    std::multimap<std::filesystem::file_time_type, rules::Profile, std::greater<>> profiles; ///< Of each run.
    /// Likewise: the file that has the timeline, if the profile lacks it.
    std::map<std::filesystem::file_time_type, std::filesystem::path> timelines;
    /// By their names in the report, as they ran.
    std::multimap<std::string, std::shared_ptr<const std::string>> sources;
    std::set<std::string> changed; ///< Executables and sources that are known not to be those that ran.
    std::vector<std::pair<std::filesystem::path, std::string>> runsUnderWay; ///< Their folders and tokens.
    Status status; ///< Clean if all was checked: what counts as a finding depends on the text as it is typed.
};

/// The status of the workspace, which shows so many findings. `changed` names a file that is not as it ran, if any is.
Status statusOf(std::span<const Outcome> outcomes, std::size_t findings, const std::string& changed);

/// The newest of all runs that have an estimate of time.
struct TimedRun {
    const Outcome* outcome = nullptr; ///< Null if there is none.
    const rules::Profile* profile = nullptr;
    std::filesystem::file_time_type written;
};
TimedRun lastTimedRun(std::span<const Outcome> outcomes);

/// Sums the reports of a project. Of a trace that is still being written only the findings count, and of one from an
/// older build nothing does.
class OutcomeBuilder {
public:
    OutcomeBuilder(std::filesystem::path project, std::shared_ptr<const rules::Config> config,
                   std::vector<rules::Mistake> mistakes);

    void addTrace(rules::Report report, bool isBeingWritten);
    void addRecord(const check::KeptRun& run, rules::Report report);
    void addProblems(std::vector<rules::Problem> problems);
    void addProfile(std::filesystem::file_time_type written, rules::Profile profile);
    void addTimeline(std::filesystem::file_time_type written, std::filesystem::path file) {
        outcome_.timelines[written] = std::move(file);
    }
    void addSources(std::map<std::string, std::shared_ptr<const std::string>> texts) { outcome_.sources.merge(texts); }
    void addChanged(std::string name) { outcome_.changed.insert(std::move(name)); }
    Outcome finish() &&;

private:
    Status status() const;

    Outcome outcome_;
    std::vector<rules::Problem> stale_;
    std::optional<Status> running_;
    std::optional<rules::Problem> failure_; ///< Of a run, which says more than what follows from it.
    std::size_t settled_ = 0;
    std::size_t growing_ = 0;
};

} // namespace dpucheck::server
