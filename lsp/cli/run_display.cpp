#include "cli/run_display.h"

#include "adapters/report/phrases.h"
#include "adapters/report/text/terminal.h"
#include "adapters/report/text/text_report.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/outlet.h"

#include <sys/ioctl.h>
#include <unistd.h>

namespace dpucheck::cli {
namespace {

constexpr std::chrono::milliseconds kTimeBeforeProgress{500};
constexpr std::string_view kSaveCursor = "\x1b"
                                         "7",
                           kRestoreCursor = "\x1b"
                                            "8";

std::string inLastRow(unsigned rows, std::string_view text) {
    return base::concat(kSaveCursor, "\x1b[", rows, ";1H\x1b[K", text, kRestoreCursor);
}

/// Moves down and up again to make room, and lets only the rows above the last scroll.
std::string takeLastRow(unsigned rows) {
    return base::concat("\x1b"
                        "D\x1b[A",
                        kSaveCursor, "\x1b[1;", rows - 1, 'r', kRestoreCursor);
}

std::string giveBackLastRow(unsigned rows) {
    return base::concat(inLastRow(rows, ""), kSaveCursor, "\x1b[r", kRestoreCursor);
}

} // namespace

RunDisplay::~RunDisplay() {
    if (rows_ != 0)
        Outlet::of(STDERR_FILENO).post(giveBackLastRow(rows_));
}

void RunDisplay::rerunning(std::optional<std::uint64_t> seed, bool isControl) {
    Outlet& terminal = Outlet::of(STDERR_FILENO);
    terminal.post(base::concat("dpucheck: the host again, ",
                               seed ? base::concat("with --seed ", *seed) : "in the default order",
                               isControl ? ", to see whether it does the same\n" : "\n"));
    terminal.awaitBriefly(std::chrono::milliseconds(200)); // So that it comes before the host's words.
}

void RunDisplay::keepingHasStopped(std::uint64_t limit) {
    Outlet::of(STDERR_FILENO)
        .post(base::concat("dpucheck: the kept run has reached its limit of ", base::sizeInWords(limit),
                           " (--keep-limit); the check goes on\n"));
}

void RunDisplay::hasKept(const std::filesystem::path& folder, std::uint64_t bytes) {
    Outlet::of(STDERR_FILENO)
        .post(base::concat("dpucheck: kept ", base::sizeInWords(bytes), " in ", adapters::printable(folder.native()),
                           '\n'));
}

bool RunDisplay::wantsNews() const {
    return takesEscapes(STDERR_FILENO);
}

void RunDisplay::update(const live::RunProgress& progress, std::span<const rules::Finding> fresh) {
    std::string out;
    for (const rules::Finding& finding : fresh)
        out += adapters::announcementText(finding, wantsColour(STDERR_FILENO));
    if (std::chrono::steady_clock::now() - started_ >= kTimeBeforeProgress && !Outlet::of(STDERR_FILENO).isBehind()) {
        winsize size{};
        if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_row < 3 || size.ws_col == 0)
            size = {24, 80};
        if (size.ws_row != rows_)
            out += takeLastRow(rows_ = size.ws_row);
        out += inLastRow(rows_, ("Running: " + adapters::progressPhrase(progress)).substr(0, size.ws_col - 1));
    }
    Outlet::of(STDERR_FILENO).post(out);
}

} // namespace dpucheck::cli
