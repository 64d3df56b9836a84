#pragma once

#include <cstddef>
#include <string>

namespace dpucheck::server {

/// The bytes [begin, end) of a text are to be replaced by `text`.
struct Replacement {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string text;
};

} // namespace dpucheck::server
