#include "base/thread_pool.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <sys/resource.h>
#include <system_error>
#include <utility>

namespace dpucheck::base {
namespace {

/// Takes the job, so that what it holds is released before anyone learns that it has ended.
std::exception_ptr attempt(ThreadPool::Job& job) {
    try {
        std::exchange(job, nullptr)();
        return nullptr;
    } catch (...) {
        return std::current_exception();
    }
}

} // namespace

ThreadPool::ThreadPool(std::size_t threads) {
    // A thread's stack and arena take address space, which the jobs need more.
    constexpr std::size_t kRoomOfThread = std::size_t{256} << 20;
    if (rlimit room{}; getrlimit(RLIMIT_AS, &room) == 0)
        threads = std::min<std::size_t>(threads, room.rlim_cur / kRoomOfThread);
    try {
        while (threads_.size() < std::max<std::size_t>(threads, 1))
            threads_.emplace_back([this] { work(); });
    } catch (const std::system_error& error) {
        if (threads_.empty())
            throw Error(messageOf(error));
    }
}

ThreadPool::~ThreadPool() {
    end();
}

void ThreadPool::end() {
    {
        std::unique_lock lock(mutex_);
        idle_.wait(lock, [this] { return unfinished_ == 0; });
        ending_ = true;
    }
    posted_.notify_all();
    for (std::thread& thread : threads_)
        thread.join();
}

void ThreadPool::post(Job job) {
    {
        const std::lock_guard lock(mutex_);
        jobs_.push_back(std::move(job));
        ++unfinished_;
    }
    posted_.notify_one();
}

bool ThreadPool::hasBacklog() {
    const std::lock_guard lock(mutex_);
    return unfinished_ > threads_.size();
}

void ThreadPool::wait() {
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [this] { return unfinished_ == 0; });
    if (error_)
        std::rethrow_exception(std::exchange(error_, nullptr));
}

void ThreadPool::work() {
    std::unique_lock lock(mutex_);
    while (true) {
        posted_.wait(lock, [this] { return ending_ || !jobs_.empty(); });
        if (ending_)
            return;
        Job job = std::move(jobs_.front());
        jobs_.pop_front();
        lock.unlock();
        std::exception_ptr error = attempt(job);
        lock.lock();
        if (!error_)
            error_ = std::move(error);
        if (--unfinished_ == 0)
            idle_.notify_all();
    }
}

struct JobQueue::State {
    explicit State(ThreadPool& workers) : pool(workers) {}

    ThreadPool& pool;
    std::mutex mutex;
    std::deque<ThreadPool::Job> jobs; ///< The first is running, or waits for its turn in the pool.
};

JobQueue::JobQueue(ThreadPool& pool) : state_(std::make_shared<State>(pool)) {}

void JobQueue::post(ThreadPool::Job job) {
    const std::lock_guard lock(state_->mutex);
    state_->jobs.push_back(std::move(job));
    if (state_->jobs.size() == 1)
        state_->pool.post([state = state_] { runNext(state); });
}

void JobQueue::runNext(const std::shared_ptr<State>& state) {
    std::unique_lock lock(state->mutex);
    ThreadPool::Job job = std::move(state->jobs.front());
    lock.unlock();
    const std::exception_ptr error = attempt(job);
    lock.lock();
    state->jobs.pop_front();
    if (!state->jobs.empty())
        state->pool.post([state] { runNext(state); });
    if (error)
        std::rethrow_exception(error);
}

void forEachIndex(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    const auto share = [&] {
        for (std::size_t index = next++; index < count; index = next++)
            work(index);
    };
    if (std::min(count, threads) <= 1)
        return share();
    std::optional<ThreadPool> others;
    try {
        others.emplace(std::min(count, threads) - 1);
    } catch (const Error&) {
        return share();
    }
    for (std::size_t posted = 0; posted < others->size(); ++posted)
        others->post(share);
    share();
    others->wait();
}

} // namespace dpucheck::base
