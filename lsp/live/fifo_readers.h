#pragma once

#include "live/live_trace.h"
#include "live/trace_folder.h"

#include <atomic>
#include <deque>
#include <thread>

namespace dpucheck::live {

/// Checks what arrives on a folder's FIFOs. Each belongs to one thread, which replays what it reads before it reads
/// more, so the FIFOs are the only buffers and a host that is too quick waits.
class FifoReaders {
public:
    /// The arguments must outlive it; `kept` may be null.
    FifoReaders(const TraceFolder& folder, check::Checker& checker, KeptTraces* kept, unsigned jobs);
    ~FifoReaders() { join(); }

    /// Whether the host should be stopped. The RunAlarm rings when this becomes true.
    bool wantStop() const { return wantStop_; }
    /// Takes what is left in the FIFOs. Returns false if a thread failed, which is then a problem in the report.
    bool finish(RunTally& tally);

private:
    struct Channel {
        int descriptor;
        std::size_t capacity;
        LiveTrace trace;
    };
    struct Lane {
        base::OwnedDescriptor poller;
        std::vector<Channel*> channels;
        std::string failure;
        std::jthread thread;
    };

    void work(Lane& lane);
    void follow(const Lane& lane);
    std::size_t take(Channel& channel, std::span<std::byte> buffer);
    void askToStop();
    void join();

    std::atomic<bool> wantStop_ = false;
    base::OwnedDescriptor hostGone_;
    std::deque<Channel> channels_;
    std::vector<Lane> lanes_;
};

} // namespace dpucheck::live
