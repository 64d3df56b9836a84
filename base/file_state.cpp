#include "base/file_state.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

namespace dpucheck::base {

std::optional<FileStamp> stampOf(const std::filesystem::path& file) {
    struct stat status = {};
    if (stat(file.c_str(), &status) != 0)
        return std::nullopt;
    return FileStamp{{status.st_dev, status.st_ino},
                     {status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
                     status.st_size,
                     S_ISREG(status.st_mode)};
}

bool mayBeOpenForWriting(const std::filesystem::path& file) {
    std::error_code ignored;
    const int descriptor =
        std::filesystem::is_regular_file(file, ignored) ? open(file.c_str(), O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return true;
    // A lease is refused while there is a writer. One that comes meanwhile sends a signal, which must be harmless.
    const bool isLeased = fcntl(descriptor, F_SETSIG, SIGURG) == 0 && fcntl(descriptor, F_SETLEASE, F_RDLCK) == 0;
    close(descriptor);
    return !isLeased;
}

std::optional<std::string> readFile(const std::filesystem::path& file, std::uintmax_t mostBytes) {
    std::error_code error;
    std::ifstream stream;
    if (std::filesystem::is_regular_file(file, error))
        stream.open(file, std::ios::binary | std::ios::ate);
    const std::streamoff size = stream.tellg();
    if (size < 0 || std::cmp_greater(size, mostBytes))
        return std::nullopt;
    std::string text(size, '\0');
    if (!stream.seekg(0).read(text.data(), size))
        return std::nullopt;
    return text;
}

} // namespace dpucheck::base
