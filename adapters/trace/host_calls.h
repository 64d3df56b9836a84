#pragma once

// What a host did, kept so that other rules can judge it: a line of JSON for each event, and one for each new stack.

#include "adapters/trace/trace_writer.h"
#include "engine/host_events.h"

#include <functional>
#include <map>

namespace dpucheck::adapters {

class HostCallWriter {
public:
    /// Throws Error.
    void write(TraceWriter& file, const engine::HostStack& stack, const engine::HostCallEvent& call);

private:
    std::map<engine::HostStack, std::size_t> stacks_;
};

/// Throws Error.
void readHostCalls(const std::filesystem::path& file,
                   const std::function<void(const engine::HostStack&, const engine::HostCallEvent&)>& take);

} // namespace dpucheck::adapters
