#include "live/process/caught_signals.h"

#include <asio/io_context.hpp>

namespace dpucheck::live {

CaughtSignals::CaughtSignals(asio::io_context& loop, const std::vector<int>& numbers, std::function<void(int)> handler)
    : set_(loop), handler_(std::move(handler)) {
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, nullptr, &mask);
    sigemptyset(&blocked_);
    for (const int number : numbers) {
        sigaction(number, nullptr, &replaced_[number]);
        set_.add(number);
        // asio's handler would make the system calls of any thread fail with EINTR.
        struct sigaction action {};
        sigaction(number, nullptr, &action);
        action.sa_flags |= SA_RESTART;
        sigaction(number, &action, nullptr);
        if (sigismember(&mask, number))
            sigaddset(&blocked_, number);
    }
    pthread_sigmask(SIG_UNBLOCK, &blocked_, nullptr);
    await();
}

CaughtSignals::~CaughtSignals() {
    pthread_sigmask(SIG_BLOCK, &blocked_, nullptr);
    std::error_code ignored;
    set_.clear(ignored);
    for (const auto& [number, action] : replaced_)
        sigaction(number, &action, nullptr);
}

void CaughtSignals::await() {
    set_.async_wait([this](std::error_code error, int number) {
        if (error)
            return;
        await();
        handler_(number);
    });
}

} // namespace dpucheck::live
