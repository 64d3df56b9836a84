#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace dpucheck::server {

/// The bytes [begin, end) of a text were replaced by `inserted` others.
struct Edit {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t inserted = 0;
};

/// The bytes [begin, end) of a text are to be replaced by `text`.
struct Replacement {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string text;
};

/// Small edits that turn `before` into `after`, the last first, so that they can be applied in turn.
std::vector<Edit> editsBetween(std::string_view before, std::string_view after);

/// A stretch of a text that moves with edits.
struct Anchor {
    std::size_t begin = 0;
    std::size_t end = 0;
    bool edited = false; ///< Its own text has changed.

    void follow(const Edit& edit);
};

} // namespace dpucheck::server
