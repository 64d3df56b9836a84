#include "cli/outlet.h"

#include "base/write_file.h"

#include <array>
#include <thread>
#include <unistd.h>
#include <utility>

namespace dpucheck::cli {

Outlet& Outlet::of(int descriptor) {
    // Never destroyed, since a thread may be stuck in a write when the program ends.
    static Outlet *const output = new Outlet(STDOUT_FILENO), *const errors = new Outlet(STDERR_FILENO);
    return descriptor == STDOUT_FILENO ? *output : *errors;
}

void Outlet::post(std::string_view text) {
    const std::lock_guard lock(mutex_);
    if (!hasThread_ && !text.empty()) {
        std::thread(&Outlet::work, this).detach();
        hasThread_ = true;
    }
    if (unwritten_.empty())
        progressed_ = Clock::now();
    unwritten_ += text;
    changed_.notify_all();
}

void Outlet::work() {
    std::array<char, 4096> part{};
    for (std::unique_lock lock(mutex_);;) {
        changed_.wait(lock, [this] { return !unwritten_.empty(); });
        const std::size_t size = unwritten_.copy(part.data(), part.size());
        lock.unlock();
        const std::error_code error = base::writeToDescriptor(descriptor_, {part.data(), size});
        lock.lock();
        unwritten_.erase(0, error ? std::string::npos : size);
        error_ = error;
        progressed_ = Clock::now();
        changed_.notify_all();
    }
}

bool Outlet::isBehind() {
    const std::lock_guard lock(mutex_);
    return !unwritten_.empty();
}

void Outlet::awaitBriefly(Clock::duration limit) {
    std::unique_lock lock(mutex_);
    changed_.wait_until(lock, progressed_ + limit, [this] { return unwritten_.empty(); });
}

std::error_code Outlet::write(std::string_view text) {
    constexpr std::chrono::seconds kPatience{2};
    std::unique_lock lock(mutex_);
    if (!deadline_) {
        changed_.wait(lock, [this] { return unwritten_.empty(); });
        return base::writeToDescriptor(descriptor_, text);
    }
    const Clock::time_point deadline = *deadline_;
    lock.unlock();
    post(text);
    for (lock.lock(); !unwritten_.empty();) {
        const Clock::time_point limit = std::max(deadline, progressed_ + kPatience);
        if (Clock::now() >= limit)
            return std::make_error_code(std::errc::timed_out);
        changed_.wait_until(lock, limit);
    }
    return std::exchange(error_, {});
}

void Outlet::setDeadline(Clock::time_point deadline) {
    const std::lock_guard lock(mutex_);
    deadline_ = deadline;
}

} // namespace dpucheck::cli
