#pragma once

#include "live/live_trace.h"
#include "live/trace_folder.h"

namespace dpucheck::live {

/// The traces that a host writes under names that have no FIFO. It can rewrite them at any time, so they are followed
/// only to learn when to stop it, and checked once it has ended.
class PlainTraces {
public:
    /// The arguments must outlive it.
    PlainTraces(const TraceFolder& folder, check::Checker& checker) : folder_(folder), checker_(checker) {}

    /// Replays some of what is new, and returns whether the host should be stopped.
    bool wantStop();
    /// `kept` may be null. Returns false if a copy or a check failed, which is then a problem in the report.
    bool finish(RunTally& tally, KeptTraces* kept);

private:
    struct Followed {
        LiveTrace trace;
        std::streamoff offset = 0;
    };

    const TraceFolder& folder_;
    check::Checker& checker_;
    std::map<std::filesystem::path, Followed> followed_;
    bool stoppedHost_ = false;
};

} // namespace dpucheck::live
