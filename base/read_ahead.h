#pragma once

#include "base/thread_pool.h"

#include <future>

namespace dpucheck::base {

/// Makes blocks on a thread of its own, one at a time and in the order in which they are asked for.
template <typename Block>
class ReadAhead {
public:
    std::size_t pending() const { return blocks_.size(); }
    void request(std::function<Block()> read) {
        const auto task = std::make_shared<std::packaged_task<Block()>>(std::move(read));
        blocks_.push_back(task->get_future());
        reader_.post([task] { (*task)(); });
    }
    /// Waits for the earliest one, or throws what its reading threw.
    Block take() {
        std::future<Block> block = std::move(blocks_.front());
        blocks_.pop_front();
        return block.get();
    }

private:
    std::deque<std::future<Block>> blocks_;
    ThreadPool reader_{1};
};

} // namespace dpucheck::base
