// Input: the bytes that an editor sends. Where they are cut must make no difference.

#include "server/protocol/framing.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace dpucheck;
    constexpr std::size_t kSmallLimit = 256;
    const std::string bytes(data, data + size);
    const std::vector<server::Frame> whole = server::FrameReader(kSmallLimit).feed(bytes);

    server::FrameReader reader(kSmallLimit);
    std::vector<server::Frame> pieced;
    for (std::size_t at = 0, step = 1 + size % 7; at < size; at += step)
        for (server::Frame& frame : reader.feed(std::string_view(bytes).substr(at, step)))
            pieced.push_back(std::move(frame));
    const auto same = [](const server::Frame& a, const server::Frame& b) {
        return a.body == b.body && a.error == b.error && a.body.size() <= kSmallLimit;
    };
    if (!std::ranges::equal(whole, pieced, same))
        std::abort();
    return 0;
}
