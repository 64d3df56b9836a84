// Input: the bytes that an editor sends. Where they are cut must make no difference.

#include "framing/framing.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace dpucheck;
    constexpr std::size_t kSmallLimit = 256;
    const std::string bytes(data, data + size);
    const std::vector<framing::Frame> whole = framing::FrameReader(kSmallLimit).feed(bytes);

    framing::FrameReader reader(kSmallLimit);
    std::vector<framing::Frame> pieced;
    for (std::size_t at = 0, step = 1 + size % 7; at < size; at += step)
        for (framing::Frame& frame : reader.feed(std::string_view(bytes).substr(at, step)))
            pieced.push_back(std::move(frame));
    const auto same = [](const framing::Frame& a, const framing::Frame& b) {
        return a.body == b.body && a.error == b.error && a.body.size() <= kSmallLimit;
    };
    if (!std::ranges::equal(whole, pieced, same))
        std::abort();
    return 0;
}
