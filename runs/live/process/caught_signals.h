#pragma once

#include <asio/signal_set.hpp>
#include <csignal>
#include <functional>
#include <map>
#include <vector>

namespace dpucheck::live {

/// Turns signals into calls on a loop while it exists, even those that were blocked, and then leaves them as they were.
class CaughtSignals {
public:
    CaughtSignals(asio::io_context& loop, const std::vector<int>& numbers, std::function<void(int)> handler);
    ~CaughtSignals();

private:
    void await();

    asio::signal_set set_;
    std::function<void(int)> handler_;
    std::map<int, struct sigaction> replaced_;
    sigset_t blocked_{}; ///< Those of them that were.
};

} // namespace dpucheck::live
