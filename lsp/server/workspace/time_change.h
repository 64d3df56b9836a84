#pragma once

#include <optional>
#include <string>

namespace dpucheck::server {

/// The estimated time of the last run, and of the run before it in the same project.
struct TimeChange {
    double seconds = 0;
    std::optional<double> before;

    /// "1.25 ms (-35%)".
    std::string brief() const;
    std::string sentence() const;

    bool operator==(const TimeChange&) const = default;
};

} // namespace dpucheck::server
