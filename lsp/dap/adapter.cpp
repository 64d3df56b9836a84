#include "dap/adapter.h"

#include "dap/session.h"
#include "framing/transport.h"

#include <condition_variable>
#include <thread>

namespace dpucheck::dap {
namespace {

/// Requests are served one by one, away from the thread that reads them, so that one can interrupt another.
class Adapter {
public:
    explicit Adapter(const framing::Endpoint& endpoint) : transport_(endpoint) {}

    void run() {
        const std::jthread worker([this](const std::stop_token& ending) { work(ending); });
        transport_.run([this](const framing::Frame& frame) { receive(frame); });
        interrupt_.request_stop();
        leave_.request_stop();
    }

private:
    void receive(const framing::Frame& frame) {
        Json request = Json::parse(frame.body, nullptr, false);
        const Json& command = framing::member(request, {"command"});
        const bool leaves = command == "disconnect" || command == "terminate";
        if (leaves || command == "pause")
            std::exchange(interrupt_, {}).request_stop();
        if (leaves)
            leave_.request_stop();
        const std::lock_guard lock(mutex_);
        pending_.emplace_back(std::move(request), interrupt_.get_token());
        answerThreads();
        arrived_.notify_one();
    }

    void send(Json message) {
        transport_.post([this, message = std::move(message)]() mutable {
            message["seq"] = ++sequence_;
            transport_.send(message.dump(-1, ' ', false, Json::error_handler_t::replace));
        });
    }

    /// A client asks for the threads before it pauses one, so that cannot wait for the move. Needs the mutex.
    void answerThreads() {
        std::erase_if(pending_, [this](const auto& entry) {
            if (threadsWhileMoving_.is_null() || framing::member(entry.first, {"command"}) != "threads")
                return false;
            Json response = responseTo(entry.first);
            response["body"] = threadsWhileMoving_;
            send(std::move(response));
            return true;
        });
    }

    void work(const std::stop_token& ending) {
        const auto whileMoving = [this](const Json& threads) {
            const std::lock_guard lock(mutex_);
            threadsWhileMoving_ = threads;
            answerThreads();
        };
        Session session({[this](Json message) { send(std::move(message)); }, whileMoving}, leave_.get_token());
        for (std::unique_lock lock(mutex_);
             arrived_.wait(lock, ending, [this] { return !pending_.empty(); }) && !ending.stop_requested();
             lock.lock()) {
            const auto [request, interrupt] = std::move(pending_.front());
            pending_.pop_front();
            lock.unlock();
            if (!session.serve(request, interrupt))
                return transport_.post([this] { transport_.close(); });
        }
    }

    framing::Transport transport_;
    std::stop_source interrupt_, leave_;
    std::mutex mutex_;
    std::condition_variable_any arrived_;
    std::deque<std::pair<Json, std::stop_token>> pending_;
    Json threadsWhileMoving_;
    int sequence_ = 0; ///< Of the transport's thread.
};

} // namespace

void serve(const framing::Endpoint& endpoint) {
    Adapter(endpoint).run();
}

} // namespace dpucheck::dap
