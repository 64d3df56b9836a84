#pragma once

#include "framing/endpoint.h"
#include "framing/framing.h"

#include <functional>
#include <memory>

namespace dpucheck::framing {

/// The connection to the editor, and the loop of the protocol thread. Only `post` may be called from other threads.
class Transport {
public:
    /// Throws Error if the editor cannot be reached.
    explicit Transport(const Endpoint& endpoint);
    ~Transport();

    /// Hands over each frame until the input ends or `close` is called. Returns once all output is written.
    void run(std::function<void(const Frame&)> receive);
    /// Never blocks.
    void send(std::string_view body);
    /// Runs `task` on the protocol thread, after those posted before it.
    void post(std::function<void()> task);
    void close();

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace dpucheck::framing
