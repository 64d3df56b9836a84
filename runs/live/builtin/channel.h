#pragma once

#include "base/descriptor.h"

#include <span>

namespace dpucheck::live {

/// Ends the serving of a connection: its process is gone, or the run is over.
struct HostGone : std::exception {};

/// One connection from our libdpu. Its calls block, and throw HostGone.
class Channel {
public:
    /// Throws Error.
    explicit Channel(base::OwnedDescriptor socket);

    void receive(std::span<std::byte> into) const;
    /// Takes memory only as the bytes arrive.
    std::string receiveText(std::size_t size) const;
    void send(std::span<const std::byte> bytes) const;
    /// The process at the other end; 0 if that is not known.
    pid_t peer() const;
    bool hasHungUp() const;
    void awaitHangUp() const;
    /// Until `wake`, or for at most so many milliseconds. Returns false if the other end has hung up.
    bool sleep(int limit = -1) const noexcept;
    /// For any thread. It ends the next sleep if none is under way.
    void wake() const noexcept;
    /// Makes the calls of other threads return.
    void shut() const;

private:
    base::OwnedDescriptor socket_, bell_;
};

} // namespace dpucheck::live
