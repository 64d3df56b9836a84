#pragma once

#include "check/check.h"
#include "live/keeping/kept_traces.h"
#include "live/run_watch.h"
#include "simulator/host/recorded_dpu.h"

namespace dpucheck::live {

/// The sum of the traces of a run.
struct RunTally {
    rules::Report report;
    std::size_t traces = 0;     ///< Also those in which no program ran.
    bool spinning = false;      ///< A deadlock kept the run from ending.
    bool deadlockShown = false; ///< And it is among the errors.
    bool lost = false;          ///< A DPU left its program.
    bool lossShown = false;     ///< And an error says how.
    bool abortShown = false;    ///< A DPU's last launch went wrong, and an error says how.
    bool aborted = false;       ///< Likewise, with or without an error.
    bool overLimit = false;
    bool hadHost = false;    ///< Some process has called our library.
    bool hadRefusal = false; ///< And was refused.
};

/// One DPU's bytes on their way to the check and to the kept copy. It costs nothing until the first of them.
class LiveTrace {
public:
    /// `kept` and `watch` may be null.
    LiveTrace(check::Checker& checker, KeptTraces* kept, RunWatch* watch, std::string name)
        : checker_(checker), kept_(kept), watch_(watch), name_(std::move(name)) {}

    /// From now on it keeps no records, but notes and entries that make them again.
    void keepAsScript() { isScript_ = true; }
    bool isKept() const { return kept_ != nullptr && !kept_->isCut(); }

    /// These four throw Error if the copy cannot be written.
    void feed(std::span<const std::byte> bytes);
    /// Of what comes next; it fills in the record. `data` is what that sends, and may be null.
    void note(adapters::HostNote note, const simulator::Parcel* data = nullptr);
    void keep(const adapters::script::Entry& entry);
    void keepProgram(const simulator::Delivery& program);

    bool hasRun() const { return seen_.instructions != 0; }
    /// Whether there is no point in letting the host go on.
    bool endsRun() const;
    bool isOverLimit() const { return check_ && check_->standing() == check::TraceCheck::Standing::OverLimit; }
    /// Ends the check.
    void addTo(RunTally& tally);

private:
    void start();
    void tellWatch();

    check::Checker& checker_;
    KeptTraces* kept_;
    RunWatch* watch_;
    std::string name_;
    std::unique_ptr<check::TraceCheck> check_;
    KeptTraces::Copy* copy_ = nullptr;
    std::uint64_t bytes_ = 0;
    check::TraceCheck::Progress seen_;
    bool isScript_ = false, spun_ = false, lost_ = false;
};

} // namespace dpucheck::live
