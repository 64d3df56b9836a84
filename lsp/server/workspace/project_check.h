#pragma once

#include "check/trace_follower.h"
#include "server/workspace/outcome.h"

#include <map>

namespace dpucheck::server {

using Paths = std::set<std::filesystem::path>;

/// What has happened since the last update.
struct Changes {
    Paths touched;           ///< Files that were written or removed, and folders that were removed.
    Paths chosen;            ///< Traces that the user asked for.
    bool config = false;     ///< A config file may have changed.
    bool traces = false;     ///< The set of traces may have changed.
    bool sources = false;    ///< A C file has changed.
    bool newProgram = false; ///< A DPU executable has appeared.
    bool everything = false;
    bool clear = false; ///< Leave out today's traces until they are written again.
};

/// The files that a result depends on, by their resolved paths.
struct Inputs {
    Paths watched; ///< The project, and all of the others.
    Paths configs;
    Paths traces;
    Paths traceFolders;
    Paths executables;
};

/// Keeps the report of one workspace folder up to date, replaying only what has changed. One thread at a time.
class ProjectCheck {
public:
    /// Called from any thread, once there is something to replay.
    using Progress = std::function<void(unsigned percent)>;

    explicit ProjectCheck(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Finds what there is to do. Quick, and never stopped.
    void plan(const Changes& changes, const Paths& beingWritten);
    /// Does it. What is left when it is stopped is done next time.
    void replay(const std::stop_token& stop, const Progress& progress);
    Outcome takeOutcome();
    Inputs inputs() const;

private:
    struct Trace {
        std::unique_ptr<check::TraceFollower> follower; ///< Only while more bytes may come.
        rules::Report report;
        bool isDue = true;
        bool isBeingWritten = false;
        bool isCleared = false;
    };

    bool reloadConfig();
    void listTraces();
    bool programChanged(const Changes& changes) const;
    void advance(const std::filesystem::path& file, Trace& trace, const std::stop_token& stop,
                 const check::TraceFollower::Progress& progress);

    std::filesystem::path folder_;
    rules::ConfigResult config_;
    std::map<std::filesystem::path, std::optional<std::string>> configTexts_;
    std::unique_ptr<check::Checker> checker_;
    std::map<std::filesystem::path, Trace> traces_;
    Paths chosen_;
    bool checkerIsOld_ = false;
    bool isNewRun_ = false;
};

} // namespace dpucheck::server
