#include "live/builtin/channel.h"

#include <array>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

namespace dpucheck::live {

Channel::Channel(base::OwnedDescriptor socket)
    : socket_(std::move(socket)),
      bell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "cannot take a connection of the host's (see `ulimit -n`)") {}

void Channel::receive(std::span<std::byte> into) const {
    while (!into.empty()) {
        const ssize_t size = TEMP_FAILURE_RETRY(recv(socket_.get(), into.data(), into.size(), MSG_WAITALL));
        if (size <= 0)
            throw HostGone();
        into = into.subspan(size);
    }
}

std::string Channel::receiveText(std::size_t size) const {
    constexpr std::size_t kPartBytes = 1 << 20;
    std::string text;
    for (std::size_t done = 0; done < size; done = text.size()) {
        text.resize(std::min(size, done + kPartBytes));
        receive(std::as_writable_bytes(std::span(text)).subspan(done));
    }
    return text;
}

void Channel::send(std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t size = TEMP_FAILURE_RETRY(::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL));
        if (size <= 0)
            throw HostGone();
        bytes = bytes.subspan(size);
    }
}

pid_t Channel::peer() const {
    ucred peer{};
    socklen_t size = sizeof peer;
    return getsockopt(socket_.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? peer.pid : 0;
}

bool Channel::hasHungUp() const {
    pollfd watched{socket_.get(), 0, 0};
    return poll(&watched, 1, 0) > 0;
}

void Channel::awaitHangUp() const {
    while (sleep()) {
    }
}

bool Channel::sleep(int limit) const noexcept {
    std::array<pollfd, 2> watched{{{socket_.get(), 0, 0}, {bell_.get(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), limit);
    eventfd_t rings = 0;
    eventfd_read(bell_.get(), &rings);
    return watched[0].revents == 0;
}

void Channel::wake() const noexcept {
    eventfd_write(bell_.get(), 1);
}

void Channel::shut() const {
    shutdown(socket_.get(), SHUT_RDWR);
}

} // namespace dpucheck::live
