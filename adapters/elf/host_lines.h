#pragma once

#include "rules/findings/finding.h"

#include <map>
#include <memory>
#include <mutex>

namespace dpucheck::adapters {

/// Finds the line of a host's call in the host's own debug information. Thread-safe.
class HostLines {
public:
    HostLines();
    ~HostLines();

    /// `callers` is as in simulator::wire::Request, innermost first. The line is 0 if it is not known.
    rules::HostLine lineOf(std::string_view callers);

private:
    class Module;

    rules::HostLine search(std::string_view callers);

    std::mutex mutex_;
    std::map<std::string, std::unique_ptr<Module>> modules_;
    std::map<std::string, rules::HostLine, std::less<>> known_;
};

} // namespace dpucheck::adapters
