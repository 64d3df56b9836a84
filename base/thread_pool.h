#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace dpucheck::base {

/// Threads that start jobs in the order in which they were posted. Thread-safe.
class ThreadPool {
public:
    using Job = std::function<void()>;

    /// Starts as many of them as the system allows. Throws Error if that is none.
    explicit ThreadPool(std::size_t threads);
    /// Waits for all jobs, and drops what they threw.
    ~ThreadPool();

    std::size_t size() const { return threads_.size(); }
    /// Never blocks, so an event loop or a job may call it.
    void post(Job job);
    /// Whether a job waits for a thread, so that one which could go on should give way.
    bool hasBacklog();
    /// Waits for all jobs, also those that they post, and throws the first exception among them. Not for a job to call.
    void wait();

private:
    void work();
    void end();

    std::mutex mutex_;
    std::condition_variable posted_;
    std::condition_variable idle_;
    std::deque<Job> jobs_;
    std::size_t unfinished_ = 0;
    std::exception_ptr error_;
    bool ending_ = false;
    std::vector<std::thread> threads_;
};

/// Jobs that run on a pool one at a time and in order, so that what they share needs no lock. It holds no thread while
/// it has no job, and takes turns with the pool's other work after each. Thread-safe; its jobs may outlive it.
class JobQueue {
public:
    explicit JobQueue(ThreadPool& pool);

    void post(ThreadPool::Job job);

private:
    struct State;
    static void runNext(const std::shared_ptr<State>& state);

    std::shared_ptr<State> state_;
};

/// Calls `work` for each index below `count`, on up to `threads` threads of which this is one. Once all have ended,
/// throws the first exception.
void forEachIndex(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& work);

} // namespace dpucheck::base
