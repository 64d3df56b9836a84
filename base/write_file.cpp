#include "base/write_file.h"

#include "base/error.h"
#include "base/text.h"

#include <cerrno>
#include <charconv>
#include <fcntl.h>
#include <poll.h>
#include <random>
#include <unistd.h>
#include <utility>

namespace dpucheck::base {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kReadWriteForAll = 0666;
constexpr int kMostLinks = 40;

std::error_code lastError() {
    return {errno, std::generic_category()};
}

using Parts = std::function<std::string_view()>;

Parts onePart(std::string_view text) {
    return [text]() mutable { return std::exchange(text, {}); };
}

std::error_code writeParts(int descriptor, const Parts& next) {
    for (std::string_view part = next(); !part.empty(); part = next())
        if (const std::error_code error = writeToDescriptor(descriptor, part))
            return error;
    return {};
}

std::error_code writeTo(const fs::path& file, int flags, const Parts& text) {
    const int descriptor = ::open(file.c_str(), O_WRONLY | O_CLOEXEC | flags, kReadWriteForAll);
    if (descriptor < 0)
        return lastError();
    std::error_code error;
    try {
        error = writeParts(descriptor, text);
    } catch (...) {
        ::close(descriptor);
        if ((flags & O_EXCL) != 0)
            ::unlink(file.c_str());
        throw;
    }
    if (!error && (flags & O_CREAT) != 0 && ::fsync(descriptor) != 0)
        error = lastError();
    if (::close(descriptor) != 0 && !error)
        error = lastError();
    return error;
}

[[noreturn]] void refuseToWrite(const fs::path& file, std::error_code error) {
    const bool noRoom = error.value() == ENOSPC || error.value() == EDQUOT || error.value() == EFBIG;
    const char* remedy = noRoom                   ? "make room, or name a file elsewhere"
                         : error.value() == EPIPE ? "its reader must read to the end"
                                                  : "name a file in a folder that exists and may be written";
    throw Error(concat(file.string(), ": cannot be written: ", error.message(), "; ", remedy));
}

/// Where a name leads.
struct Destination {
    fs::path path;
    fs::file_status status;
    int descriptor = -1; ///< One of ours. The file behind it may be a log with other writers, so it is not replaced.

    bool inPlace() const { return fs::exists(status) && !fs::is_regular_file(status); }
};

Destination destinationOf(const fs::path& file) {
    std::error_code ignored;
    Destination to{fs::absolute(file), fs::status(file, ignored)};
    for (int links = 0; fs::is_symlink(to.path, ignored); ++links) {
        if (links == kMostLinks)
            refuseToWrite(file, std::make_error_code(std::errc::too_many_symbolic_link_levels));
        if (fs::equivalent(to.path.parent_path(), "/proc/self/fd", ignored)) {
            const std::string number = to.path.filename();
            std::from_chars(number.data(), number.data() + number.size(), to.descriptor);
            break;
        }
        to.path = to.path.parent_path() / fs::read_symlink(to.path, ignored);
    }
    return to;
}

std::error_code replace(const Destination& to, const fs::path& temporary, const Parts& text) {
    std::error_code ignored;
    std::error_code error = writeTo(temporary, O_CREAT | O_EXCL, text);
    if (!error && fs::exists(to.status))
        fs::permissions(temporary, to.status.permissions(), ignored);
    if (!error)
        fs::rename(temporary, to.path, error);
    if (error)
        fs::remove(temporary, ignored);
    return error;
}

} // namespace

void writeFileAtomically(const fs::path& file, std::string_view text) {
    writeFileAtomically(file, onePart(text));
}

void writeFileAtomically(const fs::path& file, const Parts& next) {
    const Destination to = destinationOf(file);
    const fs::path temporary = to.path.parent_path() / concat(".dpucheck-", hex(std::random_device()(), 8), ".tmp");
    const std::error_code error = to.descriptor >= 0 ? writeParts(to.descriptor, next)
                                  : to.inPlace()     ? writeTo(file, 0, next)
                                                     : replace(to, temporary, next);
    if (error)
        refuseToWrite(file, error);
}

void replaceFile(const fs::path& file, const fs::path& draft, std::string_view text) {
    if (const std::error_code error = replace({file}, draft, onePart(text)))
        refuseToWrite(file, error);
}

void requireWritable(const fs::path& file) {
    const Destination to = destinationOf(file);
    if (fs::is_directory(to.status))
        refuseToWrite(file, std::make_error_code(std::errc::is_a_directory));
    if (to.descriptor < 0 && ::access((to.inPlace() ? file : to.path.parent_path() / ".").c_str(), W_OK) != 0)
        refuseToWrite(file, lastError());
}

std::error_code writeToDescriptor(int descriptor, std::string_view text) {
    while (!text.empty()) {
        if (const ssize_t written = ::write(descriptor, text.data(), text.size()); written >= 0) {
            text.remove_prefix(written);
        } else if (errno == EAGAIN) {
            pollfd room{descriptor, POLLOUT, 0};
            ::poll(&room, 1, -1);
        } else if (errno != EINTR) {
            return lastError();
        }
    }
    return {};
}

} // namespace dpucheck::base
