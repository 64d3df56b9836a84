#pragma once

#include "live/live_trace.h"
#include "live/process/host_supervisor.h"

namespace dpucheck::live {

/// What a record source works with. All of it outlives the source.
struct SourceContext {
    RunLoop& loop;
    HostSupervisor& supervisor;
    check::Checker& checker;
    KeptTraces* kept; ///< May be null.
    RunWatch& watch;
    std::string launched; ///< The program of `--launch`; empty if the host is the user's.
};

/// Where the records of a host's DPUs come from. It feeds each DPU's to a LiveTrace off the loop, and tells the
/// supervisor when there is no point in going on.
class RecordSource {
public:
    virtual ~RecordSource() = default;

    /// Begins to listen, and changes the command so that the host finds this source.
    virtual void connect(HostCommand& command) = 0;
    /// Once the host is gone: checks what is left, and adds every trace to `tally`. Returns false if a copy or a check
    /// failed, which is then a problem in the report. It adds to `ending` what it has seen of the host's end.
    virtual bool finish(RunEnding& ending, RunTally& tally) = 0;
    /// Makes its jobs come to an end, and waits for its own threads.
    virtual void halt() {}
};

} // namespace dpucheck::live
