#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace dpucheck::framing {

/// The body of one message, or why there is none.
struct Frame {
    std::string body;
    std::string error;
};

/// Cuts a byte stream into LSP messages. It holds at most one body, and finds the next message after any damage.
class FrameReader {
public:
    static constexpr std::size_t kMaxHeaderBytes = 8192;
    static constexpr std::size_t kMaxBodyBytes = std::size_t{64} << 20;

    explicit FrameReader(std::size_t maxBodyBytes = kMaxBodyBytes) : maxBodyBytes_(maxBodyBytes) {}

    /// Takes bytes cut anywhere, and returns the frames that they complete.
    std::vector<Frame> feed(std::string_view bytes);

private:
    void endHeader(std::vector<Frame>& frames);

    std::size_t maxBodyBytes_;
    std::string header_;
    std::string body_;
    std::size_t remaining_ = 0;
    bool skipping_ = false;
};

std::string framed(std::string_view body);

} // namespace dpucheck::framing
