#pragma once

#include "check/check.h"
#include "live/kept_traces.h"

namespace dpucheck::live {

/// The sum of the traces of a run.
struct RunTally {
    rules::Report report;
    std::size_t traces = 0;     ///< Also those in which no program ran.
    bool spinning = false;      ///< A deadlock kept the run from ending.
    bool deadlockShown = false; ///< And it is among the errors.
    bool abortShown = false;    ///< A DPU's last launch went wrong, and an error says how.
    bool overLimit = false;
};

/// One DPU's bytes on their way to the check and to the kept copy. It costs nothing until the first of them.
class LiveTrace {
public:
    /// `kept` may be null.
    LiveTrace(check::Checker& checker, KeptTraces* kept, std::string name)
        : checker_(checker), kept_(kept), name_(std::move(name)) {}

    /// Throws Error if the copy cannot be written.
    void feed(std::span<const std::byte> bytes);
    /// Whether there is no point in letting the host go on.
    bool endsRun() const;
    /// Ends the check.
    void addTo(RunTally& tally);

private:
    check::Checker& checker_;
    KeptTraces* kept_;
    std::string name_;
    std::unique_ptr<check::TraceCheck> check_;
    adapters::TraceWriter* copy_ = nullptr;
    bool spun_ = false;
};

} // namespace dpucheck::live
