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

    /// `callers` is as in simulator::wire::Request, innermost first. Equal arguments give the same object.
    engine::SharedStack stackOf(std::string_view callers, std::string_view command = {});
    /// The static variable at the one place in `callers`, with the offset of that. Its kind is unknown if there is
    /// none.
    engine::HostBuffer variableAt(std::string_view callers);

private:
    class Module;

    Module& moduleAt(const std::string& path);
    engine::HostStack search(std::string_view callers);

    std::mutex mutex_;
    std::map<std::string, std::unique_ptr<Module>> modules_;
    std::map<std::string, engine::SharedStack> known_;
};

} // namespace dpucheck::adapters
