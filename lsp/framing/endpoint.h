#pragma once

#include <cstdint>
#include <string>

namespace dpucheck::framing {

/// How to reach the editor. As the LSP specification has it, the editor listens and the server connects.
struct Endpoint {
    enum class Kind : std::uint8_t { Stdio, Pipe, Socket };

    Kind kind = Kind::Stdio;
    std::string pipe;       ///< The path of a Unix socket.
    std::uint16_t port = 0; ///< On the loopback address.
};

} // namespace dpucheck::framing
