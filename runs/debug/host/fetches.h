#pragma once

// Which DPU's bytes lie where in the host's memory.

#include "debug/host/whole_run.h"

namespace dpucheck::debug {

/// Some bytes that one copy has taken from a DPU.
struct Fetch {
    const WholeRun::Dpu* dpu = nullptr;
    const WholeRun::Call* call = nullptr;
    std::uint64_t record = 0;
    dpu::Span span;
    std::uint64_t hostAddress = 0; ///< Of the first.

    bool holds(std::uint64_t address) const {
        return address - hostAddress < static_cast<std::uint64_t>(span.end - span.begin);
    }
    /// The part from that address of the host's on.
    Fetch from(std::uint64_t address) const;
};

/// `FILE:LINE+BYTES`, or `FILE:LINE@all+BYTES`.
struct HostPlace {
    /// Nothing for a text of any other shape, which may be C.
    static std::optional<HostPlace> parse(const std::string& text);

    std::string file;
    std::uint32_t line = 0;
    bool isOfLoop = false; ///< The calls that the line made last, one for each DPU, count as one.
    std::uint64_t offset = 0;
};

/// The fetches of all DPUs, read from their scripts. Throws Error.
class Fetches {
public:
    Fetches(const WholeRun& run, const std::stop_token& stop);

    /// From that byte on.
    Fetch at(const HostPlace& place) const;
    /// Likewise, of the last fetch to that address before a call, and by its process.
    std::optional<Fetch> latestTo(std::uint64_t address, const WholeRun::Call& before) const;

private:
    /// The latest first.
    std::vector<const Fetch*> lastOf(const HostPlace& place, bool isOfLoop) const;

    std::vector<Fetch> all_; ///< By call.
    const WholeRun& run_;
};

} // namespace dpucheck::debug
