#pragma once

#include <stdexcept>
#include <string>

namespace dpucheck::base {

/// Input that cannot be checked. The text is for the user: the cause, and what to do about it.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The text of an Error, or words for the user on another exception.
std::string messageOf(const std::exception& error);

} // namespace dpucheck::base
