#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace dpucheck::base {

inline void appendTo(std::string& out, std::string_view text) {
    out += text;
}
inline void appendTo(std::string& out, char letter) {
    out += letter;
}
template <std::integral Number>
void appendTo(std::string& out, Number number) {
    out += std::to_string(number);
}

/// Joins strings, characters and decimal integers.
template <typename... Parts>
std::string concat(const Parts&... parts) {
    std::string out;
    (appendTo(out, parts), ...);
    return out;
}

inline std::string_view textOfBytes(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// "0xd8", padded with zeros to at least `digits`.
std::string hex(std::uint64_t number, unsigned digits = 1);

/// "812 bytes", "4.1 kB", "52 MB".
std::string sizeInWords(std::uint64_t bytes);

/// "1 trace", "2 traces".
std::string counted(std::int64_t count, std::string_view noun);

} // namespace dpucheck::base
