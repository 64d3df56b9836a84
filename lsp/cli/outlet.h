#pragma once

#include <chrono>
#include <condition_variable>
#include <optional>
#include <string>

namespace dpucheck::cli {

/// Standard output or standard error, whose reader may stop reading and never close it, as the terminal of a window
/// that was reloaded does. A thread does the writes that must not block.
class Outlet {
public:
    using Clock = std::chrono::steady_clock;

    static Outlet& of(int descriptor);

    /// Returns at once.
    void post(std::string_view text);
    bool isBehind();
    /// Waits at most so long for all that was posted.
    void awaitBriefly(Clock::duration limit);
    /// Returns when it is written, or when the deadline has passed and the reader takes nothing.
    std::error_code write(std::string_view text);
    void setDeadline(Clock::time_point deadline);

private:
    explicit Outlet(int descriptor) : descriptor_(descriptor) {}
    void work();

    const int descriptor_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::string unwritten_;
    bool hasThread_ = false;
    std::error_code error_;
    Clock::time_point progressed_;
    std::optional<Clock::time_point> deadline_;
};

} // namespace dpucheck::cli
