#pragma once

#include "engine/host_events.h"

#include <map>
#include <memory>
#include <mutex>

namespace dpucheck::adapters {

/// Finds the lines that led to a host's call in the host's own debug information. Thread-safe.
class HostLines {
public:
    HostLines();
    ~HostLines();

    /// `callers` is as in simulator::wire::Request, innermost first. The result lives as long as this object.
    const engine::HostStack& stackOf(std::string_view callers);

private:
    class Module;

    engine::HostStack search(std::string_view callers);

    std::mutex mutex_;
    std::map<std::string, std::unique_ptr<Module>> modules_;
    std::map<std::string, engine::HostStack, std::less<>> known_;
};

} // namespace dpucheck::adapters
