#include "base/uri.h"

#include <cctype>
#include <charconv>

namespace dpucheck::base {

std::string uriOf(const std::filesystem::path& file) {
    constexpr std::string_view kDigits = "0123456789ABCDEF";
    constexpr std::string_view kUnreserved = "/-._~";
    std::string uri = file.is_absolute() ? "file://" : "";
    for (const char letter : file.native()) {
        const auto byte = static_cast<unsigned char>(letter);
        if (std::isalnum(byte) || kUnreserved.find(letter) != std::string_view::npos)
            uri += letter;
        else
            uri += {'%', kDigits[byte >> 4], kDigits[byte & 15]};
    }
    return uri;
}

std::optional<std::filesystem::path> pathOf(std::string_view uri) {
    if (!uri.starts_with("file:"))
        return std::nullopt;
    uri.remove_prefix(5);
    if (uri.starts_with("//localhost/"))
        uri.remove_prefix(11);
    else if (uri.starts_with("///"))
        uri.remove_prefix(2);
    if (!uri.starts_with('/') || uri.starts_with("//"))
        return std::nullopt;
    std::string path;
    for (std::size_t at = 0; at < uri.size(); ++at) {
        unsigned char byte = 0;
        const char* digits = uri.data() + at + 1;
        if (uri[at] == '%' && at + 2 < uri.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
            path += static_cast<char>(byte);
            at += 2;
        } else {
            path += uri[at];
        }
    }
    if (path.find('\0') != std::string::npos)
        return std::nullopt;
    while (path.size() > 1 && path.ends_with('/'))
        path.pop_back();
    return std::filesystem::path(path).lexically_normal();
}

} // namespace dpucheck::base
