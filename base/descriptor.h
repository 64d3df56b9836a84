#pragma once

#include "base/error.h"
#include "base/text.h"

#include <system_error>
#include <unistd.h>
#include <utility>

namespace dpucheck::base {

/// Throws `what` with the cause in errno.
[[noreturn]] inline void throwSystemError(std::string_view what) {
    const int cause = errno;
    throw Error(concat(what, ": ", std::generic_category().message(cause)));
}

/// Owns a file descriptor.
class OwnedDescriptor {
public:
    OwnedDescriptor() = default;
    /// Takes what a system call returned. Throws Error, which starts with `failure`, if that is no descriptor.
    OwnedDescriptor(int number, std::string_view failure) : number_(number) {
        if (number < 0)
            throwSystemError(failure);
    }
    OwnedDescriptor(OwnedDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    OwnedDescriptor& operator=(OwnedDescriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~OwnedDescriptor() {
        if (number_ >= 0)
            close(number_);
    }

    int get() const { return number_; }

private:
    int number_ = -1;
};

} // namespace dpucheck::base
