#include "base/text.h"

#include <array>
#include <charconv>

namespace dpucheck::base {

std::string hex(std::uint64_t number, unsigned digits) {
    std::array<char, 16> buffer{};
    const std::size_t length = std::to_chars(buffer.begin(), buffer.end(), number, 16).ptr - buffer.begin();
    return concat("0x", std::string(length < digits ? digits - length : 0, '0'),
                  std::string_view(buffer.data(), length));
}

std::string sizeInWords(std::uint64_t bytes) {
    std::uint64_t unit = 1000;
    if (bytes < unit)
        return counted(static_cast<std::int64_t>(bytes), "byte");
    const char* prefix = "kMGT";
    for (; bytes / unit >= 1000 && prefix[1] != '\0'; ++prefix)
        unit *= 1000;
    return concat(bytes / unit, bytes / unit < 10 ? concat('.', bytes % unit * 10 / unit) : "", ' ', *prefix, 'B');
}

std::string counted(std::int64_t count, std::string_view noun) {
    return concat(count, ' ', noun, count == 1 ? "" : "s");
}

} // namespace dpucheck::base
