#include "cli/progress_bar.h"

#include "base/text.h"
#include "base/write_file.h"
#include "cli/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

namespace dpucheck::cli {
namespace {

constexpr std::chrono::milliseconds kQuietTime{500};
constexpr std::chrono::milliseconds kRedrawTime{100};
constexpr std::uint64_t kBarCells = 24;
constexpr std::uint64_t kMegabyte = 1'000'000;
constexpr std::string_view kEraseLine = "\r\x1b[K";

std::string progressLine(std::uint64_t done, std::uint64_t total, std::chrono::duration<double> elapsed) {
    // A pipe has no size.
    if (done >= total)
        return base::concat("Checking: ", done / kMegabyte, " MB read");
    std::string cells(done * kBarCells / total, '=');
    cells += '>';
    cells.resize(kBarCells, ' ');
    std::string line =
        base::concat("Checking [", cells, "] ", done * 100 / total, "% of ", total / kMegabyte + 1, " MB");
    if (done != 0) {
        const double left = elapsed.count() * static_cast<double>(total - done) / static_cast<double>(done);
        line += base::concat(", ", static_cast<std::uint64_t>(left) + 1, " s left");
    }
    return line;
}

} // namespace

ProgressBar::ProgressBar() : started_(std::chrono::steady_clock::now()), due_(started_ + kQuietTime) {}

ProgressBar::~ProgressBar() {
    if (shown_)
        base::writeToDescriptor(STDERR_FILENO, kEraseLine);
}

check::Checker::Progress ProgressBar::listener() {
    if (!takesEscapes(STDERR_FILENO))
        return {};
    return [this](std::uint64_t done, std::uint64_t total) { update(done, total); };
}

void ProgressBar::update(std::uint64_t done, std::uint64_t total) {
    const auto now = std::chrono::steady_clock::now();
    if (now < due_)
        return;
    due_ = now + kRedrawTime;
    shown_ = true;
    std::string line = progressLine(done, total, now - started_);
    // A line that wraps cannot be erased.
    if (winsize size{}; ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 && line.size() >= size.ws_col)
        line.resize(size.ws_col - 1);
    base::writeToDescriptor(STDERR_FILENO, base::concat(kEraseLine, line));
}

} // namespace dpucheck::cli
