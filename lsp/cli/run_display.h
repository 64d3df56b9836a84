#pragma once

#include "live/run_watch.h"

#include <chrono>

namespace dpucheck::cli {

/// Shows a run on standard error. On a terminal it announces findings, and keeps the last row for the progress, so
/// that the host's own output scrolls above it. It never waits for a reader.
class RunDisplay final : public live::RunListener {
public:
    RunDisplay() = default;
    RunDisplay(const RunDisplay&) = delete;
    RunDisplay& operator=(const RunDisplay&) = delete;
    ~RunDisplay() override;

    void rerunning(std::optional<std::uint64_t> seed, bool isControl) override;
    void keepingHasStopped(std::uint64_t limit) override;
    void hasKept(const std::filesystem::path& folder, std::uint64_t bytes) override;
    bool wantsNews() const override;
    void update(const live::RunProgress& progress, std::span<const rules::Finding> fresh) override;

private:
    std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
    unsigned rows_ = 0; ///< Of the terminal when its last one was taken.
};

} // namespace dpucheck::cli
