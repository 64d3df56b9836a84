#include "adapters/write_file.h"

#include "engine/basics.h"
#include "engine/text.h"

#include <cerrno>
#include <fcntl.h>
#include <unistd.h>

namespace dpucheck {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kReadWriteForAll = 0666;

std::error_code lastError() {
    return {errno, std::generic_category()};
}

std::error_code writeTo(const fs::path& file, int flags, std::string_view text) {
    const int descriptor = ::open(file.c_str(), O_WRONLY | O_CLOEXEC | flags, kReadWriteForAll);
    if (descriptor < 0)
        return lastError();
    std::error_code error;
    while (!text.empty() && !error) {
        if (const ssize_t written = ::write(descriptor, text.data(), text.size()); written >= 0)
            text.remove_prefix(written);
        else if (errno != EINTR)
            error = lastError();
    }
    if (!error && (flags & O_CREAT) != 0 && ::fsync(descriptor) != 0)
        error = lastError();
    if (::close(descriptor) != 0 && !error)
        error = lastError();
    return error;
}

std::error_code replace(const fs::path& file, const fs::file_status& status, std::string_view text) {
    std::error_code error, ignored;
    const fs::path target = fs::exists(status) ? fs::canonical(file, error) : file;
    if (error)
        return error;
    const fs::path temporary = target.parent_path() / concat(".dpucheck-", ::getpid(), ".tmp");
    fs::remove(temporary, ignored);
    error = writeTo(temporary, O_CREAT | O_EXCL, text);
    if (!error && fs::exists(status))
        fs::permissions(temporary, status.permissions(), ignored);
    if (!error)
        fs::rename(temporary, target, error);
    if (error)
        fs::remove(temporary, ignored);
    return error;
}

} // namespace

void writeFileAtomically(const fs::path& file, std::string_view text) {
    std::error_code ignored;
    const fs::file_status status = fs::status(file, ignored);
    const bool inPlace = fs::exists(status) && !fs::is_regular_file(status);
    if (const std::error_code error = inPlace ? writeTo(file, 0, text) : replace(file, status, text))
        throw Error(concat(file.string(), ": cannot be written: ", error.message(),
                           "; name a file in a folder that exists and may be written"));
}

} // namespace dpucheck
