#include "framing/framing.h"

#include "base/text.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <utility>

namespace dpucheck::framing {
namespace {

/// Takes the last such field, wherever it starts: the remains of a damaged message may stand before it.
std::optional<std::size_t> contentLength(std::string header) {
    constexpr std::string_view kField = "content-length:";
    std::ranges::transform(header, header.begin(), [](unsigned char letter) { return std::tolower(letter); });
    const std::size_t field = header.rfind(kField);
    if (field == std::string::npos)
        return std::nullopt;
    // The header ends in a line break, so neither search can fail.
    const char* digits = header.c_str() + header.find_first_not_of(" \t", field + kField.size());
    std::size_t length = 0;
    const auto [end, error] = std::from_chars(digits, header.c_str() + header.size(), length);
    if (error != std::errc() || !std::isspace(static_cast<unsigned char>(*end)))
        return std::nullopt;
    return length;
}

} // namespace

std::vector<Frame> FrameReader::feed(std::string_view bytes) {
    std::vector<Frame> frames;
    while (!bytes.empty()) {
        if (remaining_ > 0) {
            const std::string_view part = bytes.substr(0, remaining_);
            bytes.remove_prefix(part.size());
            remaining_ -= part.size();
            if (skipping_)
                continue;
            body_ += part;
            if (remaining_ == 0)
                frames.push_back({.body = std::exchange(body_, {})});
            continue;
        }
        header_ += bytes.front();
        bytes.remove_prefix(1);
        if (header_.ends_with("\r\n\r\n") || header_.ends_with("\n\n"))
            endHeader(frames);
        else if (header_.size() > kMaxHeaderBytes)
            header_.erase(0, kMaxHeaderBytes / 2);
    }
    return frames;
}

void FrameReader::endHeader(std::vector<Frame>& frames) {
    const std::optional<std::size_t> length = contentLength(std::exchange(header_, {}));
    remaining_ = length.value_or(0);
    skipping_ = remaining_ > maxBodyBytes_;
    if (remaining_ == 0)
        frames.push_back({.error = "the message has no valid Content-Length header"});
    else if (skipping_)
        frames.push_back(
            {.error = base::concat("the message has ", remaining_, " bytes; the limit is ", maxBodyBytes_)});
}

std::string framed(std::string_view body) {
    return base::concat("Content-Length: ", body.size(), "\r\n\r\n", body);
}

} // namespace dpucheck::framing
