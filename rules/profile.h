#pragma once

#include "rules/finding.h"

#include <map>

namespace dpucheck {

/// What the programs did, over all launches and DPUs. Counts are sums; peaks are the greatest of any DPU.
struct Profile {
    struct Work {
        std::uint64_t instructions = 0;
        std::uint64_t dmas = 0;
        std::uint64_t dmaBytes = 0;
        std::uint32_t stackPeak = 0;

        void add(const Work& other);
    };
    struct FunctionName {
        std::string file; ///< As in a Location; empty for the runtime, and without debug information.
        std::uint32_t line = 0;
        std::string name;

        auto operator<=>(const FunctionName&) const = default;
    };
    /// The work is the function's own, not that of its callees. An inlined function has its work, but no calls and
    /// no frame. The DMAs of the runtime count for the user's function that asked for them.
    struct OfFunction : Work {
        std::uint64_t calls = 0;
    };

    /// Every function of the user's that has code, and those of the runtime that ran.
    std::map<FunctionName, OfFunction> functions;

    void absorb(const Profile& other);
};

} // namespace dpucheck
