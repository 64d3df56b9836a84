#pragma once

#include "check/check.h"

#include <chrono>

namespace dpucheck::cli {

/// One line on standard error, if that is a terminal. It appears once work has lasted a moment, and goes with the bar.
class ProgressBar {
public:
    ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    /// Empty if there is no terminal. For one thread at a time.
    check::Checker::Progress listener();

private:
    void update(std::uint64_t done, std::uint64_t total);

    std::chrono::steady_clock::time_point started_;
    std::chrono::steady_clock::time_point due_;
    bool shown_ = false;
};

} // namespace dpucheck::cli
