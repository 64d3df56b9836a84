#pragma once

#include "adapters/trace/host_calls.h"
#include "check/host_check.h"
#include "live/record_source.h"

namespace dpucheck::live {

/// What the host does, on its way to the check and to the kept copy. Thread-safe.
class LiveHost {
public:
    explicit LiveHost(const SourceContext& context) : context_(context), check_(context.checker.startHost()) {}

    /// Throws Error if the copy cannot be written.
    void note(const engine::HostStack& stack, const engine::HostCallEvent& call);
    /// For when no other thread is left.
    void addTo(RunTally& tally);

private:
    SourceContext context_;
    std::mutex mutex_;
    std::unique_ptr<check::HostCheck> check_;
    adapters::HostCallWriter writer_;
    bool hadRefusal_ = false;
    std::vector<rules::Problem> problems_;
};

} // namespace dpucheck::live
