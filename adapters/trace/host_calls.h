#pragma once

// What a host did, kept so that other rules can judge it: a line of JSON for each event, and one for each new stack.

#include "adapters/trace/trace_writer.h"
#include "engine/host_events.h"
#include "rules/findings/run_time.h"

#include <functional>
#include <map>

namespace dpucheck::adapters {

/// Both throw Error.
class HostCallWriter {
public:
    /// The event is of the host, or a cost.
    void write(TraceWriter& file, const engine::HostStack& stack, const engine::Event& event);
    static void write(TraceWriter& file, const rules::RunTime& time);

private:
    std::map<engine::HostStack, std::size_t> stacks_;
};

/// Returns the time of the run, if it has any. `take` may be empty. Throws Error.
rules::RunTime readHostCalls(const std::filesystem::path& file,
                             const std::function<void(const engine::HostStack&, const engine::Event&)>& take);

} // namespace dpucheck::adapters
