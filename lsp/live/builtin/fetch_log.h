#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace dpucheck::live {

/// Digests of what a host fetched from one DPU, each with that of all that it had sent before.
class FetchLog {
public:
    void noteSent(std::uint64_t where, std::span<const std::byte> bytes);
    /// Returns whether `reference` has the same fetch after the same input, with other bytes. It may be null.
    bool noteFetched(std::uint64_t where, std::span<const std::byte> bytes, const FetchLog* reference);

private:
    struct Fetch {
        std::uint64_t input, output;
    };

    std::uint64_t input_ = 0;
    std::vector<Fetch> fetches_;
};

} // namespace dpucheck::live
