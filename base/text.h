#pragma once

#include <concepts>
#include <cstdint>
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

/// "0xd8", padded with zeros to at least `digits`.
std::string hex(std::uint64_t number, unsigned digits = 1);

/// "1 trace", "2 traces".
std::string counted(std::int64_t count, std::string_view noun);

} // namespace dpucheck::base
