#include "live/fifo_readers.h"

#include "base/error.h"
#include "live/alarm.h"

#include <algorithm>
#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>

namespace dpucheck::live {
namespace {

constexpr std::string_view kCannotPoll = "cannot watch the traces";
constexpr unsigned kMaxLanes = 64;
constexpr std::size_t kUsualFifoBytes = std::size_t{64} * 1024;

void addToPoller(const base::OwnedDescriptor& poller, int descriptor, void* tag) {
    epoll_event event{.events = EPOLLIN, .data = {.ptr = tag}};
    if (epoll_ctl(poller.get(), EPOLL_CTL_ADD, descriptor, &event) != 0)
        base::throwSystemError(kCannotPoll);
}

/// The simulator writes each record by itself, and waking up for each costs many times more than checking it. So we
/// let records gather, for as long as no FIFO comes near to being full.
class GatheringPause {
public:
    /// A pause ends early when `wakeUp` can be read.
    explicit GatheringPause(int wakeUp) : wakeUp_(wakeUp) {}

    /// `fullest` is the largest share of a FIFO that was filled.
    void after(double fullest) {
        if (fullest > 0.25)
            length_ = std::max(length_ / 2, kShortest);
        else if (fullest < 0.125)
            length_ = std::min(length_ * 2, kLongest);
        if (fullest < 0.75) {
            pollfd wakeUp{.fd = wakeUp_, .events = POLLIN, .revents = 0};
            const timespec timeout{.tv_sec = 0, .tv_nsec = std::chrono::nanoseconds(length_).count()};
            ppoll(&wakeUp, 1, &timeout, nullptr);
        }
    }

private:
    static constexpr std::chrono::microseconds kShortest{125}, kLongest{64000};
    int wakeUp_;
    std::chrono::microseconds length_{2000};
};

} // namespace

FifoReaders::FifoReaders(const TraceFolder& folder, check::Checker& checker, KeptTraces* kept, unsigned jobs)
    : hostGone_(eventfd(0, EFD_CLOEXEC), kCannotPoll), lanes_(std::clamp(jobs, 1U, kMaxLanes)) {
    for (Lane& lane : lanes_) {
        lane.poller = {epoll_create1(EPOLL_CLOEXEC), kCannotPoll};
        addToPoller(lane.poller, hostGone_.get(), nullptr);
    }
    for (const TraceFolder::Fifo& fifo : folder.fifos()) {
        const int capacity = fcntl(fifo.descriptor.get(), F_GETPIPE_SZ);
        channels_.push_back({fifo.descriptor.get(), capacity > 0 ? static_cast<std::size_t>(capacity) : kUsualFifoBytes,
                             LiveTrace(checker, kept, fifo.name)});
        Lane& lane = lanes_[fifo.lane % lanes_.size()];
        lane.channels.push_back(&channels_.back());
        addToPoller(lane.poller, fifo.descriptor.get(), &channels_.back());
    }
    try {
        for (Lane& lane : lanes_)
            lane.thread = std::jthread([this, &lane] { work(lane); });
    } catch (const std::system_error& error) {
        join();
        throw base::Error(base::concat("cannot start ", lanes_.size(), " threads: ", error.what(), "; lower -j"));
    }
}

void FifoReaders::work(Lane& lane) {
    try {
        follow(lane);
    } catch (const std::exception& error) {
        lane.failure = error.what();
        askToStop();
    }
}

void FifoReaders::follow(const Lane& lane) {
    std::vector<std::byte> buffer(kUsualFifoBytes);
    std::vector<epoll_event> events(lane.channels.size() + 1);
    GatheringPause pause(hostGone_.get());
    for (bool hostGone = false; !hostGone;) {
        const int count = epoll_wait(lane.poller.get(), events.data(), static_cast<int>(events.size()), -1);
        if (count < 0 && errno != EINTR)
            base::throwSystemError(kCannotPoll);
        double fullest = 0;
        for (const epoll_event& event : std::span(events).first(std::max(count, 0))) {
            if (auto* channel = static_cast<Channel*>(event.data.ptr))
                fullest = std::max(fullest, static_cast<double>(take(*channel, buffer)) /
                                                static_cast<double>(std::min(channel->capacity, buffer.size())));
            else
                hostGone = true;
        }
        if (!hostGone)
            pause.after(fullest);
    }
    for (Channel* channel : lane.channels)
        while (take(*channel, buffer) == buffer.size() && !RunAlarm::interruption()) {
        }
}

std::size_t FifoReaders::take(Channel& channel, std::span<std::byte> buffer) {
    const ssize_t size = read(channel.descriptor, buffer.data(), buffer.size());
    if (size < 0 && errno != EAGAIN)
        base::throwSystemError("cannot read a trace");
    if (size <= 0)
        return 0;
    channel.trace.feed(buffer.first(size));
    if (channel.trace.endsRun())
        askToStop();
    return size;
}

void FifoReaders::askToStop() {
    if (!wantStop_.exchange(true))
        RunAlarm::ring();
}

void FifoReaders::join() {
    eventfd_write(hostGone_.get(), 1);
    for (Lane& lane : lanes_)
        if (lane.thread.joinable())
            lane.thread.join();
}

bool FifoReaders::finish(RunTally& tally) {
    join();
    for (Channel& channel : channels_)
        channel.trace.addTo(tally);
    for (const Lane& lane : lanes_) {
        if (!lane.failure.empty()) {
            tally.report.problems.push_back({.message = lane.failure});
            return false;
        }
    }
    return true;
}

} // namespace dpucheck::live
