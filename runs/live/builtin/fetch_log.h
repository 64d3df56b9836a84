#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace dpucheck::live {

/// Digests of what a host fetched from one DPU, each with that of all that it had sent before.
class FetchLog {
public:
    /// That of some bytes, and then a further part of them.
    static std::uint64_t chained(std::uint64_t digest, std::uint64_t part);

    void noteSent(std::uint64_t where, std::uint64_t digest);
    /// Returns whether `reference` has the same fetch after the same input, with other bytes. It may be null.
    bool noteFetched(std::uint64_t where, std::uint64_t size, std::uint64_t digest, const FetchLog* reference);

    /// Whether any fetch came after other input than in the reference, and whether any may have had other bytes after
    /// the same.
    bool hadOtherInput() const { return hadOtherInput_; }
    bool hadOtherOutput() const { return hadOtherOutput_; }

private:
    struct Fetch {
        std::uint64_t input, output;
    };

    std::uint64_t input_ = 0;
    std::vector<Fetch> fetches_;
    bool hadOtherInput_ = false, hadOtherOutput_ = false;
};

/// By the place of the DPU.
using FetchLogs = std::map<std::uint32_t, FetchLog>;

} // namespace dpucheck::live
