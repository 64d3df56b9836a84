#pragma once

#include "base/descriptor.h"

#include <span>

namespace dpucheck::live {

/// Ends the serving of a connection: its process is gone, or the run is over.
struct HostGone : std::exception {};

/// One connection from our libdpu. Its calls block, and throw HostGone.
class Channel {
public:
    explicit Channel(base::OwnedDescriptor socket) : socket_(std::move(socket)) {}

    void receive(std::span<std::byte> into) const;
    /// Takes memory only as the bytes arrive.
    std::string receiveText(std::size_t size) const;
    void send(std::span<const std::byte> bytes) const;
    bool hasHungUp() const;
    /// Makes the calls of other threads return.
    void shut() const;

private:
    base::OwnedDescriptor socket_;
};

} // namespace dpucheck::live
