#pragma once

#include "check/check.h"
#include "check/kept_run.h"
#include "check/trace_follower.h"
#include "server/workspace/build_of_run.h"
#include "server/workspace/changes.h"
#include "server/workspace/outcome.h"

#include <functional>
#include <map>
#include <memory>
#include <stop_token>
#include <vector>

namespace dpucheck::server {

/// The replay of what is new in one trace.
struct ReplayJob {
    std::filesystem::path trace;
    std::function<void(const std::stop_token&, const check::TraceFollower::Progress&)> run;
};

/// Keeps the report of one folder of traces up to date, with the record of its run if it has one.
class RunCheck {
public:
    struct Setting {
        std::shared_ptr<const rules::Config> config;
        std::shared_ptr<const adapters::ProjectFiles> project;
    };

    explicit RunCheck(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Finds what there is to do. `files` are the traces and the record.
    void plan(const Setting& setting, const Paths& files, const Changes& changes, const Paths& beingWritten);
    /// Different jobs may run at once. What is left when one is stopped is done by the next.
    void addJobs(std::vector<ReplayJob>& jobs);
    /// It is not shown while one of them is a later run of a new build of its program.
    void giveWayTo(const std::vector<RunCheck*>& others);
    void addTo(OutcomeBuilder& builder);
    void addInputs(Inputs& inputs) const;
    /// Whether the file has turned out to be no trace at all.
    bool rejects(const std::filesystem::path& file) const;

private:
    struct Trace {
        std::unique_ptr<check::TraceFollower> follower; ///< Only while more bytes may come.
        rules::Report report;
        bool isDue = true;
        bool isBeingWritten = false;
        bool isCleared = false;
    };

    /// Both return whether the run is another one now.
    bool readRecord(const Paths& files, const Changes& changes);
    bool listTraces(const Paths& files, const Changes& changes, const Paths& beingWritten);
    bool programChanged(const Changes& changes) const;
    bool sourcesAreInDoubt() const;
    bool isLatestOf(const std::vector<RunCheck*>& others) const;
    bool isCovered(const std::filesystem::path& file) const { return keptReport_ && run_->entryOf(file); }
    bool takesPart(const std::filesystem::path& file, const Trace& trace) const;
    void advance(const std::filesystem::path& file, Trace& trace, const std::stop_token& stop,
                 const check::TraceFollower::Progress& progress);

    std::filesystem::path folder_;
    std::shared_ptr<const rules::Config> config_;
    /// Outlives a checker, so that traces with no record are judged again on the text that they first met.
    std::shared_ptr<adapters::SourceCache> sources_;
    std::unique_ptr<check::Checker> checker_;
    std::shared_ptr<const check::KeptRun> run_;
    std::optional<rules::Report> keptReport_; ///< It stands for the traces that `run_` lists.
    std::optional<BuildOfRun> build_;
    Paths companions_; ///< Of a run that has ended.
    std::map<std::filesystem::path, Trace> traces_;
    rules::Profile profile_; ///< Stays while the next run is under way.
    bool isRecordCleared_ = false, isReplaced_ = false;
    bool projectChanged_ = false; ///< Since the checker read it.
};

} // namespace dpucheck::server
