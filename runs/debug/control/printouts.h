#pragma once

#include "debug/time/timeline.h"

namespace dpucheck::debug {

/// What a call of `printf` or a log point has said.
struct Printout {
    std::uint64_t record = 0;
    std::string text;
    const check::Executable* executable = nullptr;
    dpu::Pc pc = 0; ///< In the user's code.
    bool isOfProgram = false;
};

/// The latest of the printouts that one move has passed.
class Printouts {
public:
    static constexpr std::size_t kMost = 10'000;

    /// In any order.
    void add(Printout printout);
    const std::multimap<std::uint64_t, Printout>& byRecord() const { return byRecord_; }
    std::uint64_t dropped() const { return dropped_; }

private:
    std::multimap<std::uint64_t, Printout> byRecord_;
    std::uint64_t dropped_ = 0;
};

/// Adds the program's calls of `printf` that end among the records [from, to). They are read from the DMAs that fill
/// the log, so neither the host nor the size of the log matters.
void addPrinted(Timeline& timeline, std::uint64_t from, std::uint64_t to, Printouts& printouts,
                const std::stop_token& token);

} // namespace dpucheck::debug
