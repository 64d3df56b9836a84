#pragma once

#include <stdexcept>

namespace dpucheck::base {

/// Input that cannot be checked. The text is for the user: the cause, and what to do about it.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace dpucheck::base
