#include "live/process/run_loop.h"

#include "base/descriptor.h"

#include <asio/post.hpp>
#include <sys/eventfd.h>

namespace dpucheck::live {
namespace {

std::vector<int> endingSignals() {
    std::vector<int> numbers{SIGINT, SIGTERM, SIGQUIT};
    struct sigaction onHangUp {};
    sigaction(SIGHUP, nullptr, &onHangUp);
    if (onHangUp.sa_handler != SIG_IGN) // As it is under nohup.
        numbers.push_back(SIGHUP);
    return numbers;
}

} // namespace

RunLoop::RunLoop(unsigned workers)
    : signals_(context_, endingSignals(), [this](int number) { interruption_ = number; }), bell_(context_),
      workers_(workers) {
    const int bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (bell < 0)
        base::throwSystemError("cannot start the run (see `ulimit -n`)");
    bell_.assign(bell);
    awaitWake();
}

void RunLoop::wake() noexcept {
    eventfd_write(bell_.native_handle(), 1);
}

void RunLoop::awaitWake() {
    bell_.async_wait(asio::posix::descriptor_base::wait_read, [this](std::error_code error) {
        if (error)
            return;
        eventfd_t rings = 0;
        eventfd_read(bell_.native_handle(), &rings);
        awaitWake();
    });
}

void RunLoop::offload(Job job, Job then) {
    workers_.post(withSequel(std::move(job), std::move(then)));
}

void RunLoop::offload(base::JobQueue& queue, Job job, Job then) {
    queue.post(withSequel(std::move(job), std::move(then)));
}

RunLoop::Job RunLoop::withSequel(Job job, Job then) {
    ++offloaded_;
    return [this, job = std::move(job), then = std::move(then)]() mutable {
        try {
            job();
        } catch (...) {
            then = [error = std::current_exception()] { std::rethrow_exception(error); };
        }
        asio::post(context_, [this, then = std::move(then)] {
            --offloaded_;
            if (then)
                then();
        });
    };
}

void RunLoop::runUntil(const std::function<bool()>& done) {
    while (!done())
        context_.run_one(); // It never runs out of work, since it waits for signals.
}

void RunLoop::settle() {
    do {
        runUntil([this] { return offloaded_ == 0; });
        context_.poll();
    } while (offloaded_ != 0);
}

void RunLoop::abandon() noexcept {
    context_.stop();
    try {
        workers_.wait();
    } catch (const std::exception&) {
        // The run has failed already.
    }
}

} // namespace dpucheck::live
