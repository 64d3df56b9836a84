#pragma once

#include "base/thread_pool.h"
#include "live/process/caught_signals.h"

#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <atomic>

namespace dpucheck::live {

/// The event loop of a run, and its workers. The loop only waits and hands out work, so that a signal or a timeout is
/// noticed however busy the workers are. While it exists, the signals that would end the program interrupt the run
/// instead. Only `interruption` and `wake` may be called from a worker.
class RunLoop {
public:
    using Job = base::ThreadPool::Job;

    /// Throws Error if the workers cannot be started.
    explicit RunLoop(unsigned workers);

    asio::io_context& context() { return context_; }
    base::ThreadPool& workers() { return workers_; }
    /// The last signal that asked the program to end, or 0.
    int interruption() const { return interruption_; }

    /// Makes `runUntil` ask again. It needs no memory, which may have run out.
    void wake() noexcept;

    /// Runs `job` on a worker, and `then` on the loop after it. What `job` throws is thrown on the loop instead.
    void offload(Job job, Job then = {});
    /// The same, after the earlier jobs of `queue`.
    void offload(base::JobQueue& queue, Job job, Job then = {});

    /// Runs handlers, asking `done` after each.
    void runUntil(const std::function<bool()>& done);
    /// Runs handlers until nothing that was offloaded is left.
    void settle();
    /// Waits for the jobs under way and runs no handler, after which what they use can be destroyed.
    void abandon() noexcept;

private:
    Job withSequel(Job job, Job then);
    void awaitWake();

    asio::io_context context_;
    std::atomic<int> interruption_ = 0;
    CaughtSignals signals_;
    asio::posix::stream_descriptor bell_;
    std::size_t offloaded_ = 0;
    base::ThreadPool workers_;
};

} // namespace dpucheck::live
