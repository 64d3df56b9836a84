#include "adapters/run_files.h"

#include "adapters/source/placing/fingerprint.h"
#include "adapters/trace/trace_file.h"
#include "base/descriptor.h"

#include <fcntl.h>
#include <sys/file.h>

namespace dpucheck::adapters {

namespace fs = std::filesystem;

fs::path runLockIn(const fs::path& folder) {
    return folder / kRunFilesName / "lock";
}

bool isRunAlive(const fs::path& folder) {
    const int lock = open(runLockIn(folder).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    if (lock < 0)
        return false;
    const bool isHeld = flock(lock, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(lock);
    return isHeld;
}

fs::path draftIn(const fs::path& folder, std::string_view token, std::string_view name) {
    return folder / kRunFilesName / base::concat(token, '-', name, ".part");
}

fs::path markIn(const fs::path& folder, std::string_view token, RunMark mark) {
    return draftIn(folder, token, mark == RunMark::Stop ? "stop" : "outdated");
}

bool setMark(const fs::path& folder, std::string_view token, RunMark mark) {
    if (std::error_code ignored; !is_directory(fs::symlink_status(folder / kRunFilesName, ignored)))
        return false;
    const int file = open(markIn(folder, token, mark).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return file >= 0 ? close(file) == 0 : errno == EEXIST;
}

bool isDigest(std::string_view text) {
    return text.size() == 16 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::string keptNameOf(std::string_view bytes) {
    return digestOf({bytes}) + ".zst";
}

fs::path keptFileIn(const fs::path& folder, const std::string& kept) {
    return folder / kRunFilesName / fs::path(kept).filename();
}

std::string readKeptFile(const fs::path& folder, const std::string& kept) try {
    constexpr std::size_t kMostKeptBytes = std::size_t{1} << 28;
    const fs::path file = keptFileIn(folder, kept);
    if (std::error_code ignored; !fs::is_regular_file(file, ignored))
        throw base::Error("it is missing");
    std::string bytes;
    readTraceFile(file, [&](std::span<const std::byte> more, std::uint64_t) {
        bytes.append(reinterpret_cast<const char*>(more.data()), more.size());
        return bytes.size() <= kMostKeptBytes;
    });
    if (keptNameOf(bytes) != kept)
        throw base::Error("it is damaged");
    return bytes;
} catch (const base::Error& error) {
    throw base::Error(base::concat(kRunFilesName, '/', kept, ": ", error.what()));
}

} // namespace dpucheck::adapters
